package io.rdmamap.netlink;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.device.Problem;
import java.util.Iterator;

/**
 * What the kernel listed, device by device in natural order. It is not a snapshot: something that
 * comes or goes during the read can make the kernel skip a neighbour. Nothing is listed twice.
 *
 * @param <T> the kind of entry
 * @param entries the entries, including those that arrived before a device's list failed
 * @param completeDevices the devices that were read in full. Only on these does no entry mean that
 *     there is none.
 * @param problems what could not be read. Paths are like {@code netlink:mlx5_0/qp}.
 */
public record Listing<T>(
    ImmutableList<T> entries, ImmutableSet<String> completeDevices, ImmutableList<Problem> problems)
    implements Iterable<T> {

  static <T> Listing<T> of(
      Iterable<? extends T> entries, Iterable<String> completeDevices, Iterable<Problem> problems) {
    return new Listing<T>(
        ImmutableList.copyOf(entries),
        ImmutableSet.copyOf(completeDevices),
        ImmutableList.copyOf(problems));
  }

  @Override
  public Iterator<T> iterator() {
    return entries().iterator();
  }
}
