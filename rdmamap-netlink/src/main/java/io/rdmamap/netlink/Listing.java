package io.rdmamap.netlink;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.device.Problem;
import java.util.Iterator;

/**
 * What the kernel listed, device by device in natural order. It is not a snapshot: something that
 * comes or goes during the read can make the kernel skip a neighbour. Nothing is listed twice.
 *
 * @param <T> the kind of entry
 */
@AutoValue
public abstract class Listing<T> implements Iterable<T> {
  Listing() {}

  /** Returns a listing, for simulations. */
  static <T> Listing<T> of(
      Iterable<? extends T> entries, Iterable<String> completeDevices, Iterable<Problem> problems) {
    return new AutoValue_Listing<T>(
        ImmutableList.copyOf(entries),
        ImmutableSet.copyOf(completeDevices),
        ImmutableList.copyOf(problems));
  }

  /** The entries, including those that arrived before a device's list failed. */
  public abstract ImmutableList<T> entries();

  /** The devices that were read in full. Only on these does no entry mean that there is none. */
  public abstract ImmutableSet<String> completeDevices();

  /** What could not be read. Paths are like {@code netlink:mlx5_0/qp}. */
  public abstract ImmutableList<Problem> problems();

  @Override
  public final Iterator<T> iterator() {
    return entries().iterator();
  }
}
