package io.rdmamap.micrometer;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.cumulative.CumulativeFunctionCounter;
import io.rdmamap.micrometer.Readout.Series;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one counter's meter reads. A cumulative registry gets the kernel's value. Any other
 * subtracts each value from the next, starting at 0, so it gets the sum of the increases seen.
 */
final class CounterValue implements DoubleSupplier {
  private final Series series;
  private final Supplier<Readout> samples;
  private boolean isCumulative;
  private double last;
  private @Nullable Object owner;
  private double increases;

  CounterValue(Series series, Readout baseline, Supplier<Readout> samples) {
    this.series = series;
    this.samples = samples;
    this.last = baseline.value(series);
    this.owner = baseline.ownerOf(series);
  }

  /** Only the meter that a registry makes tells which kind it is, so reads wait for that. */
  synchronized Meter register(Function<DoubleSupplier, Meter> registration) {
    Meter meter = registration.apply(this);
    isCumulative = meter instanceof CumulativeFunctionCounter;
    return meter;
  }

  /** The sample is taken under the lock, or an older one could follow a newer, like a reset. */
  @Override
  public synchronized double getAsDouble() {
    Readout readout = samples.get();
    double now = readout.value(series);
    if (isCumulative) {
      return now;
    } else if (!Double.isNaN(now)) {
      Object nowOwner = readout.ownerOf(series);
      increases += Objects.equals(nowOwner, owner) ? increase(last, now) : 0;
      last = now;
      owner = nowOwner;
    }
    return increases;
  }

  private static double increase(double before, double now) {
    if (now >= before) {
      return now - before;
    }
    // What follows a reset is new. A small fall is likelier a sum that lost one of its parts.
    return now < before / 2 ? now : 0;
  }
}
