package io.rdmamap.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the two sizes of {@link NetlinkBenchmark} turn by turn, and prints each turn's ratio. */
final class NetlinkScaling {
  private static final int TURNS = 4;

  private NetlinkScaling() {}

  public static void main(String[] args) throws RunnerException {
    System.out.println("10,000 IDs ms  100,000 IDs ms  ratio  ns/ID  B/ID");
    for (int turn = 0; turn < TURNS; turn++) {
      double small = run(10_000).getPrimaryResult().getScore();
      RunResult result = run(100_000);
      double large = result.getPrimaryResult().getScore();
      double bytes =
          requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore();
      System.out.printf(
          Locale.ROOT,
          "%13.2f  %14.2f  %5.1f  %5.0f  %4.0f%n",
          small,
          large,
          large / small,
          large * 10,
          bytes / 100_000);
    }
  }

  private static RunResult run(int ids) throws RunnerException {
    return new Runner(
            new OptionsBuilder()
                .include(NetlinkBenchmark.class.getName())
                .param("ids", Integer.toString(ids))
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .forks(1)
                .jvmArgsAppend("-Xms1g", "-Xmx1g")
                .warmupIterations(4)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(4)
                .measurementTime(TimeValue.seconds(1))
                .addProfiler(GCProfiler.class)
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true)
                .build())
        .runSingle();
  }
}
