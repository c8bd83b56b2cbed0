package io.rdmamap.cli.internal.host;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.placement.Expectation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that declare a host's rails. */
public final class ExpectationOptions {
  @Option(
      names = "--expect-ports",
      paramLabel = "N|PORT",
      split = ",",
      description = "How many rails must be sound, or which ports are the rails.")
  private List<String> ports = new ArrayList<>();

  @Option(
      names = "--expect-rate",
      paramLabel = "GBPS",
      description = "The least rate of a sound rail, in Gb/s.")
  private @Nullable String rate;

  /** Returns what was declared. An empty value, as an unset shell variable gives, is refused. */
  public Expectation expectation() {
    checkArgument(ports.stream().noneMatch(String::isBlank), "--expect-ports has an empty value");
    Expectation declared = Expectation.parse(String.join(",", ports), "");
    return rate == null ? declared : declared.withRate(bitsPerSecond(rate));
  }

  static long bitsPerSecond(String gigabits) {
    checkArgument(!gigabits.isBlank(), "expected a rate in Gb/s, such as 400 or 2.5, not \"\"");
    return Expectation.parse("", gigabits).rate().orElseThrow();
  }
}
