package io.rdmamap.cable;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import java.time.Duration;
import java.util.Optional;

/**
 * One reading of a host's cables.
 *
 * @param cables in the order of their ports
 * @param problems the reads that failed. What a driver does not offer, or this process may not
 *     read, is only in {@link Cable#absent}.
 * @param nanos when each netdev's FEC counts were read, on the host's ticker
 * @param clock equal for readings whose times can be compared. The running kernel's is the empty
 *     string.
 */
public record Cables(
    ImmutableList<Cable> cables,
    ImmutableList<Problem> problems,
    ImmutableMap<String, Long> nanos,
    String clock) {
  /** Returns a port's cables: one for each member of a bond, and none for a virtual function. */
  public ImmutableList<Cable> of(PortId port) {
    return cables.stream().filter(cable -> cable.portId().equals(port)).collect(toImmutableList());
  }

  /** Returns this reading's cable of the same port and netdev as one from another reading. */
  public Optional<Cable> find(Cable like) {
    return of(like.portId()).stream().filter(each -> each.netdev().equals(like.netdev())).findAny();
  }

  /**
   * Returns the bit errors of one of these cables since an earlier reading. It is empty if the
   * cable has no FEC counts in either, or no time has passed.
   *
   * @throws IllegalArgumentException if the readings are of different hosts or boots, or {@code
   *     earlier} is the later one
   */
  public Optional<BitErrors> since(Cables earlier, Cable cable) {
    checkArgument(
        clock.equals(earlier.clock),
        "the readings share no clock: they are of different hosts or boots");
    Long start = cable.netdev().map(earlier.nanos::get).orElse(null);
    Long end = cable.netdev().map(nanos::get).orElse(null);
    if (start == null || end == null || start.equals(end)) {
      return Optional.empty();
    }
    checkArgument(end - start > 0, "the earlier reading was taken after this one");
    return earlier
        .find(cable)
        .filter(before -> before.fec().isPresent() && cable.fec().isPresent())
        .map(before -> BitErrors.between(before, cable, Duration.ofNanos(end - start)));
  }
}
