package io.rdmamap.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.math.Quantiles;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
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

  /** Takes the folder that holds the peers' programs, then cases such as {@code sample,*,held}. */
  public static void main(String[] args) throws RunnerException {
    RdmaHost host = RdmaHost.at(Path.of("/"));
    for (String spelling : List.of(args).subList(1, args.length)) {
      List<String> parts = Splitter.on(',').splitToList(spelling);
      String names = parts.get(1);
      String peer = parts.get(2);
      String program = peer.equals("procfs") ? "procfs" : "loop," + peer + "," + names;
      compare(
          parts.get(0),
          names,
          host.counters(CounterSelection.named(names)).ports(),
          peer,
          args[0] + "/" + program + "," + TURN_MILLIS / 1000.0);
    }
  }

  private static void compare(
      String work, String names, List<PortCounters> ports, String peer, String command)
      throws RunnerException {
    int files = ports.stream().mapToInt(port -> port.counters().size()).sum();
    Collection<IterationResult> turns =
        new Runner(
                new OptionsBuilder()
                    .include(CounterBenchmark.class.getName() + "." + work)
                    .param("names", names)
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.NANOSECONDS)
                    .forks(1)
                    .warmupIterations(8)
                    .warmupTime(TimeValue.seconds(1))
                    .measurementIterations(TURNS)
                    .measurementTime(TimeValue.milliseconds(TURN_MILLIS))
                    // In this order, starting the peer does not count as our allocation.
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
        "%5d %-8s %-11s %6d  %-6s %9.3f %9.3f  %9.3f (%.3f-%.3f) %7.0f %7.1f%n",
        ports.size(),
        work,
        names,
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
