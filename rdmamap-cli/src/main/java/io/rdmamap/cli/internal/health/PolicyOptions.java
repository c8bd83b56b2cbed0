package io.rdmamap.cli.internal.health;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import io.rdmamap.cli.internal.command.Intervals;
import io.rdmamap.cli.internal.fleet.Profiles;
import io.rdmamap.cli.internal.host.ExpectationOptions;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Severity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that adjust the health policy. */
public final class PolicyOptions {
  private static final Pattern LIMIT = Pattern.compile("(\\d{1,18})(?:/([^:]+))?(?::(.+))?");

  @Mixin private ExpectationOptions expected = new ExpectationOptions();

  @Option(
      names = "--like",
      paramLabel = "FILE",
      description = "Fault each difference from this profile, capture or 'list --json' output.")
  private @Nullable Path like;

  @Option(
      names = "--limit",
      paramLabel = "RULE=N/TIME[:SEVERITY]",
      description = "Replace a counter rule's limits. The severity is degraded unless given.")
  private Map<String, String> limits = new LinkedHashMap<>();

  @Option(
      names = "--severity",
      paramLabel = "RULE=SEVERITY",
      description = "Report a rule's faults as note, degraded or failed.")
  private Map<String, String> severities = new LinkedHashMap<>();

  @Option(
      names = "--require",
      paramLabel = "RULE",
      split = ",",
      description = "Answer UNKNOWN if these rules lack their inputs.")
  private List<String> required = new ArrayList<>();

  @Option(
      names = "--skip",
      paramLabel = "RULE",
      split = ",",
      description = "Leave these rules out.")
  private List<String> skipped = new ArrayList<>();

  public HealthPolicy apply(
      HealthPolicy.Builder policy, @Nullable Duration timeout, Consumer<String> notes) {
    policy.expect(expected.expectation());
    if (like != null) {
      HostProfile reference = Profiles.read(like, timeout);
      if (!reference.isComplete()) {
        notes.accept("Some of " + like + " could not be read, and is not compared.");
      }
      policy.add(reference.asRule());
    }
    limits.forEach((rule, limit) -> limit(policy, rule, limit));
    severities.forEach((rule, severity) -> policy.severity(rule, severity(severity)));
    required.forEach(rule -> policy.require(rule.strip()));
    skipped.stream().map(String::strip).distinct().forEach(policy::remove);
    return policy.build();
  }

  private static void limit(HealthPolicy.Builder policy, String rule, String limit) {
    Matcher matcher = LIMIT.matcher(limit.strip());
    checkArgument(
        matcher.matches() && (matcher.group(2) != null || matcher.group(1).equals("0")),
        "expected a limit such as 10/s, 120/1h:failed or 0, not \"%s\"",
        limit);
    String window = matcher.group(2) == null ? "s" : matcher.group(2);
    try {
      policy.limit(
          rule,
          Long.parseLong(matcher.group(1)),
          Intervals.parse(Character.isLetter(window.charAt(0)) ? "1" + window : window),
          matcher.group(3) == null ? Severity.DEGRADED : severity(matcher.group(3)));
    } catch (TypeConversionException e) {
      throw new IllegalArgumentException("--limit " + rule + ": " + e.getMessage(), e);
    }
  }

  private static Severity severity(String text) {
    return Stream.of(Severity.NOTE, Severity.DEGRADED, Severity.FAILED)
        .filter(severity -> Ascii.equalsIgnoreCase(severity.name(), text.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "expected note, degraded or failed, not \"" + text + "\""));
  }
}
