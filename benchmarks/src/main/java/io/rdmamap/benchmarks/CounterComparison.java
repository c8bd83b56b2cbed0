package io.rdmamap.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.PortCounters;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link CounterBenchmark} turn by turn with each peer, and prints the ratios. */
final class CounterComparison {
  private static final int TURNS = 9;
  private static final int TURN_MILLIS = 400;

  private CounterComparison() {}

  /** Takes the folder that holds the peers' programs. */
  public static void main(String[] args) throws RunnerException {
    String seconds = "," + TURN_MILLIS / 1000.0;
    String loop = args[0] + "/loop,";
    String procfs = args[0] + "/procfs" + seconds;
    List<PortCounters> ports = RdmaHost.at(Path.of("/")).counters().ports();
    int files = ports.stream().mapToInt(port -> port.counters().size()).sum();
    int shared =
        ports.stream().mapToInt(port -> port.group(CounterGroup.PORT).counters().size()).sum();
    System.out.printf(
        Locale.ROOT,
        "%d ports; medians of %d turns, and the ratio's quartiles%n",
        ports.size(),
        TURNS);
    System.out.println(
        "work      files  peer        ours ms   peer ms  ours/peer (quartiles)  ns/file  B/file");
    compare("sample", "*", files, "C pread", loop + "held" + seconds);
    compare("snapshot", "*", files, "C reopen", loop + "reopen" + seconds);
    if (ports.size() <= 8) {
      compare("sample", "counters", shared, "procfs", procfs);
      compare("snapshot", "counters", shared, "procfs", procfs);
    }
  }

  private static void compare(String work, String folders, int files, String peer, String command)
      throws RunnerException {
    Collection<IterationResult> turns =
        new Runner(
                new OptionsBuilder()
                    .include(CounterBenchmark.class.getName() + "." + work)
                    .param("folders", folders)
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.NANOSECONDS)
                    .forks(1)
                    .warmupIterations(8)
                    .warmupTime(TimeValue.seconds(1))
                    .measurementIterations(TURNS)
                    .measurementTime(TimeValue.milliseconds(TURN_MILLIS))
                    // JMH stops profilers in reverse, so the peer's start is not counted as ours.
                    .addProfiler(PeerProfiler.class, command)
                    .addProfiler(GCProfiler.class)
                    .verbosity(VerboseMode.SILENT)
                    .shouldFailOnError(true)
                    .build())
            .runSingle()
            .getAggregatedResult()
            .getIterationResults();
    List<Double> ours = turns.stream().map(turn -> turn.getPrimaryResult().getScore()).toList();
    List<Double> theirs = secondary(turns, PeerProfiler.RESULT);
    List<Double> ratios =
        IntStream.range(0, ours.size()).mapToObj(i -> ours.get(i) / theirs.get(i)).toList();
    Quantiles.ScaleAndIndex median = Quantiles.median();
    System.out.printf(
        Locale.ROOT,
        "%-8s %6d  %-9s %9.3f %9.3f  %9.3f (%.3f-%.3f) %7.0f %7.1f%n",
        work,
        files,
        peer,
        median.compute(ours) / 1e6,
        median.compute(theirs) / 1e6,
        median.compute(ratios),
        Quantiles.quartiles().index(1).compute(ratios),
        Quantiles.quartiles().index(3).compute(ratios),
        median.compute(ours) / files,
        median.compute(secondary(turns, "gc.alloc.rate.norm")) / files);
  }

  private static List<Double> secondary(Collection<IterationResult> turns, String name) {
    return turns.stream()
        .map(turn -> requireNonNull(turn.getSecondaryResults().get(name)).getScore())
        .toList();
  }
}
