package io.rdmamap.benchmarks;

import static io.rdmamap.benchmarks.SweepComparison.whole;

import com.google.common.math.Quantiles;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.FabricGraph;
import io.rdmamap.fabric.Sweep;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.fabric.FakeFabric;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Sweeps of the testkit's fat trees. Times include the fake's own work, on the same thread. */
final class SweepScaling {
  private static final int TURNS = 7;

  private SweepScaling() {}

  public static void main(String[] args) {
    pipelining();
    System.out.println("\n nodes  first us/node  later us/node  graph us/node  kept B/node");
    scale(5000, false);
    for (int hosts : new int[] {2500, 5000, 10_000, 20_000}) {
      scale(hosts, true);
    }
  }

  private static FakeHost joinedTo(FakeFabric tree) {
    FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build();
    tree.join(fake, "mlx5_0").port(1).connect(tree.node("leaf1").port(65));
    return fake;
  }

  private static void pipelining() {
    FakeFabric tree = FakeFabric.fatTree(1000).latency(Duration.ofNanos(100_000)).inRealTime();
    System.out.println("\nin flight  later sweep ms  gain");
    try (FakeHost fake = joinedTo(tree)) {
      double serial = 0;
      for (int inFlight : new int[] {1, 8, 64}) {
        try (Fabric fabric = Fabric.builder(fake.host()).maxInFlight(inFlight).open()) {
          Sweep first = fabric.sweep();
          for (int i = 0; i < 20; i++) {
            fabric.sweep(first);
          }
          double millis = micros(() -> whole(fabric.sweep(first))) / 1000;
          serial = inFlight == 1 ? millis : serial;
          System.out.printf(Locale.ROOT, "%9d  %14.1f  %4.1f%n", inFlight, millis, serial / millis);
        }
      }
    }
  }

  private static void scale(int hosts, boolean print) {
    try (FakeHost fake = joinedTo(FakeFabric.fatTree(hosts));
        Fabric fabric = Fabric.open(fake.host())) {
      long before = heap();
      Sweep kept = fabric.sweep(fabric.sweep());
      long bytes = heap() - before;
      int nodes = kept.graph().nodes().size();
      double first = micros(() -> whole(fabric.sweep()));
      double later = micros(() -> whole(fabric.sweep(kept)));
      double graph =
          micros(
              () -> {
                FabricGraph all = fabric.graph();
                all.oddRails();
                all.toSlurmTopology();
              });
      if (print) {
        System.out.printf(
            Locale.ROOT,
            "%6d  %13.1f  %13.1f  %13.1f  %11d%n",
            nodes,
            first / nodes,
            later / nodes,
            graph / nodes,
            bytes / nodes);
      }
    }
  }

  private static double micros(Runnable job) {
    return Quantiles.median()
        .compute(
            DoubleStream.generate(
                    () -> {
                      long start = System.nanoTime();
                      job.run();
                      return (System.nanoTime() - start) / 1e3;
                    })
                .limit(TURNS)
                .toArray());
  }

  private static long heap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
