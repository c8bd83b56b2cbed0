package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.sun.management.ThreadMXBean;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.rdmamap.RdmaDevices;
import io.rdmamap.micrometer.RdmaMetrics;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Scanner;
import java.util.stream.LongStream;

/**
 * One contender of a suite. For each number on standard input it does a job so many times, and
 * prints the mean nanoseconds of CPU time and the bytes that it allocated, on all threads but the
 * JVM's own. It calls only what 0.2.0 has too.
 */
final class Turns {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Turns() {}

  public static void main(String[] args) {
    Runnable job =
        switch (args[0]) {
          case "list" ->
              () ->
                  checkState(
                      RdmaDevices.list().get(0).ports().get(0).isActive(), "no port was read");
          case "sample" -> RdmaDevices.host().sampler()::sample;
          case "scrape" -> Scrape.job();
          default -> throw new IllegalArgumentException("no job is named " + args[0]);
        };
    Scanner turns = new Scanner(System.in, "UTF-8");
    while (turns.hasNextInt()) {
      int times = turns.nextInt();
      long nanos = cpuNanos();
      long bytes = allocated();
      for (int i = 0; i < times; i++) {
        job.run();
      }
      System.out.println((cpuNanos() - nanos) / times + " " + (allocated() - bytes) / times);
    }
  }

  private static long cpuNanos() {
    return LongStream.of(THREADS.getThreadCpuTime(THREADS.getAllThreadIds())).sum();
  }

  private static long allocated() {
    return LongStream.of(THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds())).sum();
  }

  /** Apart, so that the other jobs need no Micrometer. */
  private static final class Scrape {
    static Runnable job() {
      var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
      RdmaMetrics metrics =
          RdmaMetrics.builder(RdmaDevices.host())
              .maxAge(Duration.ofMinutes(1))
              .timeLimit(Duration.ofMinutes(1))
              .build();
      metrics.bindTo(registry);
      return () -> {
        metrics.refresh();
        checkState(registry.scrape().contains("rdma_port_state"), "no port was read");
      };
    }
  }
}
