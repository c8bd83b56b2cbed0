package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Sampler;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Reads this host's counters. {@link CounterComparison} runs it. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class CounterBenchmark {
  /** Which counters to read, as a selection's pattern. */
  @Param("*")
  public String names;

  private RdmaHost host;
  private CounterSelection selection;
  private Sampler sampler;

  /** Creates the state; JMH calls it. */
  public CounterBenchmark() {}

  @Setup(Level.Trial)
  public void open() {
    host = RdmaHost.at(Path.of("/"));
    selection = CounterSelection.named(names);
    sampler = host.sampler(selection, Integer.MAX_VALUE);
  }

  @TearDown(Level.Trial)
  public void close() {
    CounterSnapshot last = sampler.sample();
    sampler.close();
    checkState(
        last.problems().isEmpty() && !last.ports().isEmpty(),
        "the reads failed: %s",
        last.problems());
  }

  @Benchmark
  public CounterSnapshot sample() {
    return sampler.sample();
  }

  @Benchmark
  public CounterSnapshot snapshot() {
    return host.counters(selection);
  }
}
