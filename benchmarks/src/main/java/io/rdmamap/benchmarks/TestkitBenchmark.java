package io.rdmamap.benchmarks;

import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** What a test pays to build and close a simulated host. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 6, time = 1)
@Measurement(iterations = 5, time = 1)
public class TestkitBenchmark {
  /** The smallest mlx5 host. */
  @Benchmark
  public void mlx5() {
    FakeHost.builder().mlx5("mlx5_0").build().close();
  }

  /** One device, but with 1024 GID slots of three files each. */
  @Benchmark
  public void rxe() {
    FakeHost.builder().rxe("rxe0", "eth0").build().close();
  }

  /** The largest preset. */
  @Benchmark
  public void gpuNode() {
    FakeHost.of(HostPreset.GPU_NODE).close();
  }
}
