package io.rdmamap.cli.internal.health;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.DirectOption;
import io.rdmamap.cli.internal.host.HostOptions;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.Problem;
import io.rdmamap.fabric.FarEndRule;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.HealthRule;
import io.rdmamap.netlink.qos.QosRules;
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
      "  rdmamap doctor --simulate gpu-node --fault worn-cable",
      "  rdmamap doctor --interval 10 --expect-ports 8 --expect-rate 400",
      "  rdmamap doctor --device ^mlx5_bond_0 --limit cm-retries=100/m --json",
      "  dmesg 2>&1 | rdmamap doctor --kernel-log -",
      "  rdmamap doctor --ready --pid 4211",
      "  rdmamap doctor --probe --expect-ports 8 --state /run/rdmamap.json",
    })
public final class DoctorCommand extends HostCommand {
  static final int UNKNOWN = 3;

  @Mixin private DirectOption direct = new DirectOption();

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      description = "Watch for this long, such as 10 or 1m. Without it no rate is judged.")
  private @Nullable Duration interval;

  @Mixin private PolicyOptions options = new PolicyOptions();

  @Mixin private KernelLogOption kernelLog = new KernelLogOption();

  @Mixin private HistoryOptions history = new HistoryOptions();

  @Option(
      names = "--ready",
      description =
          "Also judge what a job needs: locked memory, the rdma cgroup, GPUDirect and ARP."
              + " The limits are this process's, or those of --pid.")
  private boolean ready;

  @Option(
      names = "--probe",
      description =
          "Exit with 0 for degraded too, so that only 0 is ready: a JVM that dies gives 1.")
  private boolean probe;

  @Option(
      names = "--fabric",
      description = "Also judge the switch's end of each InfiniBand cable. It opens umad nodes.")
  private boolean fabric;

  @Option(
      names = "--traffic-class",
      paramLabel = "0-255",
      description = "Judge RoCE's priority for a job that sets this class itself, as NCCL does.")
  private @Nullable Integer trafficClass;

  @Option(
      names = {"-v", "--verbose"},
      description = "Say for each skipped rule what it lacked.")
  private boolean verbose;

  private boolean gradualFault;

  @Override
  public int statusOf(int failure) {
    return UNKNOWN;
  }

  @Override
  protected Target open(HostOptions host) {
    gradualFault = host.hasGradualFault();
    return host.open(gradualFault);
  }

  @Override
  protected int run(Target target, Output output) throws InterruptedException {
    history.start();
    RdmaHost host = direct.apply(target.host(), output::note);
    HealthPolicy policy = policy(host, output);
    Evidence evidence = policy.gather(host);
    if (interval != null) {
      target.pause(interval);
      evidence = policy.gather(host).since(evidence);
    } else if (gradualFault) {
      output.note(
          "Watching it for a simulated minute; on a real host, give --interval or --state.");
      target.clock().accept(Duration.ofMinutes(1));
      evidence = policy.gather(host).since(evidence);
    }
    evidence = history.addTo(kernelLog.addTo(evidence, output));
    HealthReport report = policy.judge(evidence);
    List<Problem> problems = evidence.problems();
    if (json()) {
      output.json(DoctorOutput.json(report, policy.rails(evidence), evidence, problems));
    } else {
      DoctorOutput.text(report, verbose, interval != null || gradualFault, output);
      output.problems(problems);
    }
    return switch (report.verdict()) {
      case HEALTHY -> 0;
      // A probe must not pass a check that was not whole.
      case DEGRADED -> !probe ? 1 : report.isConclusive() ? 0 : UNKNOWN;
      case FAILED -> 2;
      case UNKNOWN -> UNKNOWN;
    };
  }

  private HealthPolicy policy(RdmaHost host, Output output) {
    HealthPolicy.Builder rules =
        (ready ? HealthPolicy.ready() : HealthPolicy.installed()).toBuilder().scope(host.filter());
    if (trafficClass != null) {
      QosRules.forTrafficClass(trafficClass).forEach(rules::add);
    }
    Duration timeout = host.deadline().map(Deadline::limit).orElse(null);
    if (!fabric) {
      return options.apply(rules, timeout, output::note);
    }
    // The options may name the far-end rule, and it follows the limits that they set.
    HealthRule farEnd = FarEndRule.by(HealthPolicy.standard());
    HealthPolicy policy = options.apply(rules.add(farEnd), timeout, output::note);
    return has(policy, farEnd.name())
        ? policy.toBuilder().add(FarEndRule.by(policy)).build()
        : policy;
  }

  private static boolean has(HealthPolicy policy, String name) {
    return policy.rules().stream().anyMatch(rule -> rule.name().equals(name));
  }
}
