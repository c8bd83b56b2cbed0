package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import io.rdmamap.RdmaHost;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.watch.HealthMonitor;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** Holds a monitor's steady look against {@code doctor}'s. It takes a folder to write hosts to. */
final class MonitorLook {
  private static final int ROUNDS = 15;
  private static final HealthPolicy POLICY = HealthPolicy.installed();

  private MonitorLook() {}

  public static void main(String[] args) {
    System.out.println(
        "ports  doctor reads  look reads  watcher reads/s  doctor ms  look ms  look/doctor");
    for (int ports : new int[] {8, 128}) {
      FakeHost.Builder builder = FakeHost.builder();
      for (int i = 0; i < ports; i++) {
        builder.mlx5("mlx5_" + i);
      }
      try (FakeHost fake = builder.build()) {
        RdmaHost copy = RdmaHost.at(fake.exportTo(Path.of(args[0], Integer.toString(ports))));
        System.out.printf(Locale.ROOT, "%5d", ports);
        countReads(fake);
        time(copy, fake, 1024 / ports);
      }
    }
  }

  private static HealthMonitor start(RdmaHost host, FakeHost clock) {
    return HealthMonitor.builder(host).interval(Duration.ofHours(1)).start(clock.scheduler());
  }

  private static void countReads(FakeHost fake) {
    try (HealthMonitor monitor = start(fake.host(), fake)) {
      System.out.printf(
          Locale.ROOT,
          " %13d %11d %16d",
          reads(fake, () -> POLICY.examine(fake.host())),
          reads(fake, monitor::look),
          reads(fake, () -> fake.advance(Duration.ofSeconds(4))) / 4);
    }
  }

  private static int reads(FakeHost fake, Runnable job) {
    fake.log().clear();
    job.run();
    return fake.log().reads().size();
  }

  private static void time(RdmaHost host, FakeHost clock, int warmUp) {
    try (HealthMonitor monitor = start(host, clock)) {
      double[] doctor = new double[ROUNDS];
      double[] look = new double[ROUNDS];
      double[] ratios = new double[ROUNDS];
      for (int i = 0; i < warmUp + ROUNDS; i++) {
        int at = i % ROUNDS;
        doctor[at] = cpuMillis(() -> POLICY.examine(host));
        look[at] = cpuMillis(() -> checkState(monitor.look().verdict() == Verdict.HEALTHY));
        ratios[at] = look[at] / doctor[at];
      }
      System.out.printf(
          Locale.ROOT,
          " %10.1f %8.1f %12.2f%n",
          Quantiles.median().compute(doctor),
          Quantiles.median().compute(look),
          Quantiles.median().compute(ratios));
    }
  }

  private static double cpuMillis(Runnable job) {
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    job.run();
    return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e6;
  }
}
