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
      T value, ImmutableList<PortId> missing, ImmutableList<PortId> saturated) {
    return new AutoValue_Total<>(value, missing, saturated);
  }

  /** The sum of the parts that have a number. It has none itself if no part has. */
  public abstract T value();

  /** The ports that gave no number: they lack the counter, could not read it, or were reset. */
  public abstract ImmutableList<PortId> missing();

  /** The ports whose counter is stuck at its ceiling. */
  public abstract ImmutableList<PortId> saturated();

  /** Returns whether the sum is exact. Otherwise the truth may be higher. */
  public final boolean isComplete() {
    return missing().isEmpty() && saturated().isEmpty();
  }
}
