package io.rdmamap.ethtool;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.ethtool.internal.source.NamespaceSource;
import io.rdmamap.internal.name.NaturalOrder;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The lanes of several netdevs, each read once, and the ports above them.
 *
 * @param netdevs the netdevs that answered, those with no lanes or no statistics included
 * @param ports the ports that were asked for
 * @param failures the netdevs that could not be read. {@link #problems()} has the messages.
 * @param problems what could not be read, each under the path {@code /sys/class/net/NETDEV}
 * @param nanos when each of the netdevs was read, by the host's ticker
 * @param indexes the interface index of each of them that showed one
 * @param clock equal for snapshots whose times can be compared. The running kernel's is the empty
 *     string.
 */
public record LaneSnapshot(
    ImmutableSortedMap<String, Lanes> netdevs,
    ImmutableSortedMap<PortId, PortLanes> ports,
    ImmutableSortedMap<String, Problem.Kind> failures,
    ImmutableList<Problem> problems,
    ImmutableMap<String, Long> nanos,
    ImmutableMap<String, Integer> indexes,
    Object clock) {
  /** Puts the netdevs in natural order. */
  public LaneSnapshot {
    netdevs = ImmutableSortedMap.copyOf(netdevs, NaturalOrder.INSTANCE);
    failures = ImmutableSortedMap.copyOf(failures, NaturalOrder.INSTANCE);
  }

  /**
   * How each of {@link #netdevs()} moved since an earlier snapshot of the same host. A renamed
   * netdev is followed by its interface index; one that was created again is a reset, and a new one
   * has no baseline.
   *
   * @throws IllegalArgumentException if the other snapshot is the later one, or of another host or
   *     boot
   */
  public ImmutableSortedMap<String, LanesDelta> since(LaneSnapshot earlier) {
    var deltas = ImmutableSortedMap.<String, LanesDelta>orderedBy(NaturalOrder.INSTANCE);
    netdevs().forEach((name, lanes) -> deltas.put(name, delta(name, lanes, earlier)));
    return deltas.build();
  }

  /** Whether a netdev failed for lack of any means to ask, as with no JNA and no ethtool. */
  public boolean lacksMeans() {
    return Maps.filterValues(failures, Problem.Kind.UNSUPPORTED::equals).keySet().stream()
        .anyMatch(netdev -> !NamespaceSource.isForeign(whyFailed(netdev)));
  }

  static Problem problem(String netdev, Problem.Kind kind, String message) {
    return Problem.of(kind, "/sys/class/net/" + netdev, message)
        .withAspect(Problem.Aspect.LANES)
        .withItem(netdev);
  }

  /** The message of one of {@link #failures()}. */
  String whyFailed(String netdev) {
    return problems().stream()
        .filter(problem -> problem.item().equals(Optional.of(netdev)))
        .findFirst()
        .orElseThrow()
        .message();
  }

  private LanesDelta delta(String name, Lanes lanes, LaneSnapshot earlier) {
    Integer index = indexes.get(name);
    String formerName = earlier.nameOf(index, name);
    Lanes before = earlier.netdevs.get(formerName);
    if (before == null) {
      return lanes.since(Lanes.NONE, Duration.ZERO);
    }
    checkArgument(
        clock.equals(earlier.clock),
        "the snapshots share no clock: they are of different hosts or boots");
    long elapsed = requireNonNull(nanos.get(name)) - requireNonNull(earlier.nanos.get(formerName));
    boolean replaced =
        index != null && !index.equals(earlier.indexes.getOrDefault(formerName, index));
    return new LaneComparison(before, lanes, Duration.ofNanos(elapsed), replaced).delta();
  }

  private String nameOf(@Nullable Integer index, String otherwise) {
    if (index == null || index.equals(indexes.get(otherwise))) {
      return otherwise;
    }
    return Maps.filterValues(indexes, index::equals).keySet().stream()
        .findFirst()
        .orElse(otherwise);
  }
}
