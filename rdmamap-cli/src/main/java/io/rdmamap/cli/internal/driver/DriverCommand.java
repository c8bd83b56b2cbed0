package io.rdmamap.cli.internal.driver;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.Uninterruptibles;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.agent.dra.KubernetesDriver;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.health.PolicyOptions;
import io.rdmamap.cli.internal.host.ShortTimeout;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.netlink.KernelPushes;
import io.rdmamap.watch.HealthMonitor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap kubernetes-driver}. */
@Command(
    name = "kubernetes-driver",
    description = "Gives this node's ports to the Kubernetes pods that claim them.",
    defaultValueProvider = ShortTimeout.class,
    footer = {
      "%nA driver for dynamic resource allocation, in Kubernetes 1.34 or later.",
      "It runs until stopped, as its pod's service account or with $KUBECONFIG.",
      "Its DaemonSet is in deploy/kubernetes/driver.",
      "%nExamples:",
      "  rdmamap kubernetes-driver --node gpu-07",
      "  rdmamap kubernetes-driver --node gpu-07 --expect-ports 8 --expect-rate 400",
    })
public final class DriverCommand extends HostCommand {
  @Option(names = "--node", required = true, paramLabel = "NAME", description = "The node's name.")
  private String node = "";

  @Option(
      names = "--kubelet-dir",
      paramLabel = "DIR",
      description = "The kubelet's own folder. Default: /var/lib/kubelet.")
  private Path kubelet = Path.of("/var/lib/kubelet");

  @Option(
      names = "--cdi-dir",
      paramLabel = "DIR",
      description = "Where the container runtime looks for CDI specs. Default: /var/run/cdi.")
  private Path cdi = Path.of("/var/run/cdi");

  @Mixin private PolicyOptions policy = new PolicyOptions();

  @Override
  protected int run(Target target, Output output) {
    checkArgument(!json(), "the driver prints no JSON: see 'kubectl get resourceslices'");
    RdmaHost host = target.host();
    HealthPolicy.Builder rules = HealthPolicy.installed().toBuilder().scope(host.filter());
    Duration timeout = host.deadline().map(Deadline::limit).orElse(null);
    HealthMonitor.Builder monitor =
        HealthMonitor.builder(host).policy(policy.apply(rules, timeout, output::note));
    if (target.label().isEmpty()) {
      monitor.pushes(KernelPushes.of(host));
    }
    Thread serving = Thread.currentThread();
    CountDownLatch stopped = new CountDownLatch(1);
    Runnable stop =
        () -> {
          if (stopped.getCount() > 0) {
            serving.interrupt();
            var unused = Uninterruptibles.awaitUninterruptibly(stopped, Duration.ofSeconds(10));
            Runtime.getRuntime().halt(0); // A signal is the usual way to stop, and no failure.
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop));
    try {
      new KubernetesDriver(node, kubelet, cdi, line -> output.note("rdmamap: " + line))
          .run(host, monitor);
    } catch (InterruptedException signal) {
      output.note("rdmamap: stopped");
    } finally {
      stopped.countDown();
    }
    return 0;
  }
}
