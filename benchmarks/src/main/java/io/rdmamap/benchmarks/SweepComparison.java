package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.math.Quantiles;
import io.rdmamap.RdmaHost;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sweeps and ibqueryerrors in turn. It runs under ib-fabric, in that rig's folder. */
final class SweepComparison {
  private static final int WARM_UP = 40;
  private static final int TURNS = 15;

  private interface Job {
    void run() throws IOException, InterruptedException;
  }

  private record Contender(String name, Job job, List<Double> millis) {
    Contender(String name, Job job) {
      this(name, job, new ArrayList<>());
    }
  }

  private SweepComparison() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    run("ibnetdiscover", "--cache", "cache");
    try (Fabric fabric = Fabric.open(RdmaHost.at(Path.of("root")))) {
      long start = System.nanoTime();
      Sweep[] last = {whole(fabric.sweep())};
      System.out.printf(Locale.ROOT, "The JVM's very first sweep: %.0f ms%n", since(start));
      List<Contender> contenders =
          List.of(
              new Contender("ibqueryerrors", () -> run("ibqueryerrors")),
              new Contender("  --load-cache", () -> run("ibqueryerrors", "--load-cache", "cache")),
              new Contender("first sweep", () -> whole(fabric.sweep())),
              new Contender("later sweep", () -> last[0] = whole(fabric.sweep(last[0]))));
      for (int i = 0; i < WARM_UP; i++) {
        last[0] = fabric.sweep(fabric.sweep());
      }
      for (int turn = 0; turn < TURNS; turn++) {
        for (Contender contender : contenders) {
          start = System.nanoTime();
          contender.job.run();
          contender.millis.add(since(start));
        }
      }

      // The simulator's log slows it, so packets are counted apart.
      run("ib-console", "Verbose 1");
      System.out.println("                packets      ms  of ibqueryerrors  of --load-cache");
      for (Contender contender : contenders) {
        long before = packets();
        contender.job.run();
        System.out.printf(
            Locale.ROOT,
            "%-14s  %7d  %6.1f  %16.3f  %15.3f%n",
            contender.name,
            packets() - before,
            Quantiles.median().compute(contender.millis),
            ratio(contender, contenders.get(0)),
            ratio(contender, contenders.get(1)));
      }
    }
  }

  private static double ratio(Contender a, Contender b) {
    return Quantiles.median()
        .compute(
            IntStream.range(0, TURNS)
                .mapToDouble(i -> a.millis.get(i) / b.millis.get(i))
                .toArray());
  }

  private static double since(long start) {
    return (System.nanoTime() - start) / 1e6;
  }

  static Sweep whole(Sweep sweep) {
    checkState(sweep.problems().isEmpty(), "%s", sweep.problems());
    return sweep;
  }

  private static long packets() throws IOException {
    try (Stream<String> lines = Files.lines(Path.of("ibsim.log"), ISO_8859_1)) {
      return lines.filter(line -> line.contains("packet (attr")).count();
    }
  }

  private static void run(String... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    checkState(process.waitFor() == 0, "%s failed", command[0]);
  }
}
