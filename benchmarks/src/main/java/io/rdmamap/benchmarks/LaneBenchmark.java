package io.rdmamap.benchmarks;

import io.rdmamap.RdmaHost;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.Lanes;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.ethtool.Statistics;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One read of the statistics of {@code veth0}, which {@code suites/lanes} makes, by each means. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 8, time = 400, timeUnit = TimeUnit.MILLISECONDS)
public class LaneBenchmark {
  private static final String NETDEV = "veth0";

  private final EthtoolSource ioctl = EthtoolSource.ioctl();
  private final EthtoolSource program = EthtoolSource.program();
  private final LaneReader reader = LaneReader.of(RdmaHost.at(Path.of("/")));

  @Setup
  public void bothGiveTheSameAnswer() {
    if (!ioctl().equals(program())) {
      throw new IllegalStateException("the ioctl and the program disagree");
    }
  }

  @Benchmark
  public Statistics ioctl() {
    return read(ioctl, NETDEV);
  }

  /** The ioctl, with the check that the root's netdev is ours and the search for lanes. */
  @Benchmark
  public Lanes lanes() {
    return reader.netdev(NETDEV);
  }

  @Benchmark
  public Statistics program() {
    return read(program, NETDEV);
  }

  /** The program with none of our code, so that a slow wrapper cannot flatter the ratio. */
  @Benchmark
  public int bareProgram() throws IOException, InterruptedException {
    Process process = new ProcessBuilder("ethtool", "-S", NETDEV).start();
    return process.getInputStream().readAllBytes().length + process.waitFor();
  }

  /** Runs them all, and prints how many times faster each is than the bare program. */
  public static void main(String[] args) throws RunnerException {
    Collection<RunResult> runs =
        new Runner(
                new OptionsBuilder()
                    .include(LaneBenchmark.class.getName())
                    .verbosity(VerboseMode.SILENT)
                    .shouldFailOnError(true)
                    .build())
            .run();
    double bare =
        runs.stream()
            .filter(run -> run.getPrimaryResult().getLabel().equals("bareProgram"))
            .findFirst()
            .orElseThrow()
            .getPrimaryResult()
            .getScore();
    System.out.println(EthtoolSource.ioctl().statistics(NETDEV).size() + " statistics");
    System.out.println("read           mean us     error us  times faster than the bare program");
    for (RunResult run : runs) {
      var result = run.getPrimaryResult();
      System.out.printf(
          Locale.ROOT,
          "%-12s %9.1f %12.1f %8.1f%n",
          result.getLabel(),
          result.getScore(),
          result.getScoreError(),
          bare / result.getScore());
    }
  }

  private static Statistics read(EthtoolSource source, String netdev) {
    return Statistics.of(
        source.statistics(netdev).stream()
            .map(each -> new Statistic(each.getKey(), each.getValue()))
            .toList());
  }
}
