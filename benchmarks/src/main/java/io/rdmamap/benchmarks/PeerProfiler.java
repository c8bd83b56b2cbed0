package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.IterationType;

/**
 * Runs a peer after each measured iteration. A shared machine's speed drifts, so only figures taken
 * side by side make a fair ratio.
 */
public final class PeerProfiler implements InternalProfiler {
  static final String RESULT = "peer";

  private final List<String> command;

  /** Creates a profiler for a command that prints a count and then nanoseconds; commas part it. */
  public PeerProfiler(String command) {
    this.command = Splitter.on(',').splitToList(command);
  }

  @Override
  public String getDescription() {
    return "Times a peer between iterations";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {}

  @Override
  public List<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    if (iteration.getType() == IterationType.WARMUP) {
      return List.of();
    }
    try {
      Process peer =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      String output = new String(peer.getInputStream().readAllBytes(), UTF_8).strip();
      checkState(peer.onExit().join().exitValue() == 0, "%s failed", command);
      double nanos = Double.parseDouble(output.substring(output.indexOf(' ') + 1));
      return List.of(new ScalarResult(RESULT, nanos, "ns/op", AggregationPolicy.AVG));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
