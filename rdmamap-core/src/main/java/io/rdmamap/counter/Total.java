package io.rdmamap.counter;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PortId;

/**
 * A sum over several ports, which says what it lacks.
 *
 * @param <T> a {@link Reading} or a {@link Change}
 */
@AutoValue
public abstract class Total<T> {
  Total() {}

  static <T> Total<T> create(
      T value,
      ImmutableList<PortId> missing,
      ImmutableList<PortId> saturated,
      ImmutableList<String> missingDevices,
      boolean hasParts) {
    return new AutoValue_Total<>(value, missing, saturated, missingDevices, hasParts);
  }

  /** The sum of the parts that have a number. It has none itself if no part has. */
  public abstract T value();

  /**
   * The ports that gave no number: they lack the counter, could not read it, were reset or went
   * away.
   */
  public abstract ImmutableList<PortId> missing();

  /** The ports whose counter is stuck at its ceiling. */
  public abstract ImmutableList<PortId> saturated();

  /** The devices that belong in the sum but went away, or could not be read in whole or part. */
  public abstract ImmutableList<String> missingDevices();

  abstract boolean hasParts();

  /** Returns whether the sum is exact. Otherwise the truth may be higher, or no port was there. */
  public final boolean isComplete() {
    return hasParts() && missing().isEmpty() && saturated().isEmpty() && missingDevices().isEmpty();
  }
}
