package io.rdmamap.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.math.Quantiles;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.Sampler;
import io.rdmamap.fabric.DirectCounters;
import io.rdmamap.netlink.RdmaNetlink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;

/** Times direct samples turn by turn with the C loop over the same files, in the guest. */
final class DirectComparison {
  private static final Path DELAY = Path.of("/sys/module/simhca/parameters/delay_us");
  private static final int TURNS = 3;
  private static final int WARM_UP_SAMPLES = 1000;
  private static final double TURN_SECONDS = 0.8;

  private DirectComparison() {}

  /** Takes the C loop's program, then delays in microseconds. */
  public static void main(String[] args) throws IOException, InterruptedException {
    RdmaHost files = RdmaHost.builder().build();
    try (CounterSource netlink = RdmaNetlink.open(files).asFallback();
        Sampler sampler =
            DirectCounters.on(files.toBuilder().source(CounterSource.class, netlink).build())
                .sampler(CounterSelection.named("counters/*", "hw_counters/*"))) {
      for (int i = 0; i < WARM_UP_SAMPLES; i++) {
        sampler.sample();
      }
      System.out.println("delay us   ours ms   peer ms  peer/ours");
      for (String delay : List.of(args).subList(1, args.length)) {
        Files.writeString(DELAY, delay, StandardOpenOption.WRITE);
        double[] ours = new double[TURNS];
        double[] theirs = new double[TURNS];
        double[] ratios = new double[TURNS];
        for (int turn = 0; turn < TURNS; turn++) {
          theirs[turn] = peerNanos(args[0]);
          ours[turn] = sampleNanos(sampler);
          ratios[turn] = theirs[turn] / ours[turn];
        }
        System.out.printf(
            Locale.ROOT,
            "%8s %9.1f %9.1f  %9.2f%n",
            delay,
            Quantiles.median().compute(ours) / 1e6,
            Quantiles.median().compute(theirs) / 1e6,
            Quantiles.median().compute(ratios));
      }
    }
  }

  private static double sampleNanos(Sampler sampler) {
    // As the peer does, leave out the first pass, which here reads the rate again after the gap.
    sampler.sample();
    CounterSnapshot last;
    int samples = 0;
    long start = System.nanoTime();
    long elapsed;
    do {
      last = sampler.sample();
      samples++;
      elapsed = System.nanoTime() - start;
    } while (elapsed < TURN_SECONDS * 1e9);
    checkState(
        last.ports().stream()
            .flatMap(port -> port.counters().stream())
            .filter(each -> !each.name().equals("lifespan"))
            .allMatch(each -> each.reading().isAvailable() && !each.source().equals("sysfs")),
        "the sample was not direct: %s",
        last);
    return (double) elapsed / samples;
  }

  private static double peerNanos(String program) throws IOException, InterruptedException {
    Process peer =
        new ProcessBuilder(program, "held", "*", Double.toString(TURN_SECONDS))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String line = new String(peer.getInputStream().readAllBytes(), US_ASCII).strip();
    checkState(peer.waitFor() == 0, "%s failed", program);
    return Double.parseDouble(Splitter.on(' ').splitToList(line).get(1));
  }
}
