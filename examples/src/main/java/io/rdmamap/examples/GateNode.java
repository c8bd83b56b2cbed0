package io.rdmamap.examples;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.health.CounterRule;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Admits a GPU node only if its eight fabric ports stay sound for ten seconds. */
public final class GateNode {
  static final HealthPolicy POLICY =
      HealthPolicy.installed().toBuilder()
          .scope(DeviceFilter.except("mlx5_bond_0"))
          .expectActivePorts(8)
          .expectRate(400_000_000_000L)
          .limit("cm-retries", 100, Duration.ofMinutes(1), Severity.DEGRADED)
          .add(CounterRule.of("lost-smps", "VL15_dropped").anyIncrease(Severity.DEGRADED))
          .build();

  /** Lets time pass. A test moves a simulated clock instead. */
  interface Pause {
    void run() throws InterruptedException;
  }

  private GateNode() {}

  public static void main(String[] args) throws InterruptedException {
    boolean admitted = admit(RdmaDevices.host(), () -> TimeUnit.SECONDS.sleep(10), System.out);
    System.exit(admitted ? 0 : 1);
  }

  static boolean admit(RdmaHost host, Pause pause, PrintStream out) throws InterruptedException {
    Evidence before = host.evidence(POLICY);
    pause.run();
    HealthReport report = POLICY.judge(host.evidence(POLICY).since(before));
    report.reasons().forEach(out::println);
    return report.verdict() == Verdict.HEALTHY;
  }
}
