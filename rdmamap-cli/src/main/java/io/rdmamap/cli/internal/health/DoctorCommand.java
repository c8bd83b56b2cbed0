package io.rdmamap.cli.internal.health;

import io.rdmamap.RdmaHost;
import io.rdmamap.Sleeper;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.FarEndRule;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.HealthRule;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.queue.KernelLog;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap doctor}. */
@Command(
    name = "doctor",
    description =
        "Judges the host's health. Exits with 0 healthy, 1 degraded, 2 failed, 3 unknown.",
    exitCodeOnExecutionException = DoctorCommand.UNKNOWN,
    footer = {
      "%nExamples:",
      "  rdmamap doctor",
      "  rdmamap doctor --interval 10 --expect-ports 8 --expect-rate 400",
      "  rdmamap doctor --device ^mlx5_bond_0 --limit cm-retries=100/m --json",
      "  dmesg | rdmamap doctor --kernel-log -",
    })
public final class DoctorCommand extends HostCommand {
  static final int UNKNOWN = 3;

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      description = "Watch for this long, such as 10 or 1m. Without it no rate is judged.")
  private @Nullable Duration interval;

  @Mixin private PolicyOptions options = new PolicyOptions();

  @Option(
      names = "--kernel-log",
      paramLabel = "FILE",
      description =
          "Look for CQ overruns in this output of dmesg or journalctl; - is standard input.")
  private @Nullable Path kernelLog;

  @Option(
      names = "--fabric",
      description = "Also judge the switch's end of each InfiniBand cable. It opens umad nodes.")
  private boolean fabric;

  @Option(
      names = {"-v", "--verbose"},
      description = "Say for each skipped rule what it lacked.")
  private boolean verbose;

  @Override
  public int statusOf(int failure) {
    return UNKNOWN;
  }

  /** Well under the minute after which a firmware command fails by itself. */
  @Override
  protected Duration usualTimeout() {
    return Duration.ofSeconds(20);
  }

  @Override
  protected int run(Target target, Output output) throws InterruptedException {
    RdmaHost host = target.host().toBuilder().source(Sleeper.class, target::pause).build();
    HealthPolicy policy = policy(host);
    Evidence evidence = interval == null ? policy.gather(host) : policy.gather(host, interval);
    if (kernelLog != null && has(policy, "cq-overrun")) {
      try {
        evidence = withLog(evidence, kernelLog, output);
      } catch (IOException | RdmaException e) {
        // The other rules still have their say, but the host cannot be called healthy.
        output.note("rdmamap: cannot read " + kernelLog + ": " + Failures.describe(e));
        policy = policy.toBuilder().require("cq-overrun").build();
      }
    }
    HealthReport report = policy.judge(evidence);
    List<Problem> problems = evidence.problems();
    if (json()) {
      output.json(DoctorOutput.json(report, evidence, problems));
    } else {
      DoctorOutput.text(report, verbose, interval != null, output);
      output.problems(problems);
    }
    return switch (report.verdict()) {
      case HEALTHY -> 0;
      case DEGRADED -> 1;
      case FAILED -> 2;
      case UNKNOWN -> UNKNOWN;
    };
  }

  private HealthPolicy policy(RdmaHost host) {
    HealthPolicy.Builder rules = HealthPolicy.installed().toBuilder().scope(host.filter());
    if (!fabric) {
      return options.apply(rules);
    }
    // The options may name the far-end rule, and it follows the limits that they set.
    HealthRule farEnd = FarEndRule.by(HealthPolicy.standard());
    HealthPolicy policy = options.apply(rules.add(farEnd));
    return has(policy, farEnd.name())
        ? policy.toBuilder().add(FarEndRule.by(policy)).build()
        : policy;
  }

  private static boolean has(HealthPolicy policy, String name) {
    return policy.rules().stream().anyMatch(rule -> rule.name().equals(name));
  }

  private static Evidence withLog(Evidence evidence, Path log, Output output) throws IOException {
    if (log.toString().equals("-")) {
      return withLog(evidence, System.in, output);
    } else if (List.of("/dev/kmsg", "/proc/kmsg").contains(log.toString())) {
      throw new IOException("it never ends; give the output of dmesg");
    }
    try (InputStream in = Files.newInputStream(log)) {
      return withLog(evidence, in, output);
    }
  }

  private static Evidence withLog(Evidence evidence, InputStream in, Output output)
      throws IOException {
    PushbackInputStream log = new PushbackInputStream(in);
    int first = log.read();
    if (first < 0) {
      // This is what a dmesg that was refused leaves in a pipe.
      output.note("warning: the kernel log is empty, so it was not judged");
      return evidence;
    }
    log.unread(first);
    return evidence.withCqOverruns(KernelLog.cqOverruns(log, evidence.inventory().devices()));
  }
}
