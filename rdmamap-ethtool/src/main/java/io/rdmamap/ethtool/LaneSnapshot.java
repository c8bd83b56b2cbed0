package io.rdmamap.ethtool;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.device.NaturalOrder;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/** The lanes of several netdevs, each read once, and the ports above them. Immutable. */
@AutoValue
public abstract class LaneSnapshot {
  /**
   * When a netdev was read, by the host's ticker, and its interface index then. The clock is empty
   * for the running kernel's; rdmamap-json names any other.
   */
  record Stamp(long nanos, OptionalInt index, Object clock) {
    Stamp(long nanos, OptionalInt index) {
      this(nanos, index, "");
    }
  }

  LaneSnapshot() {}

  /** For rdmamap-json. */
  static Stamp stamp(long nanos, OptionalInt index, Object clock) {
    return new Stamp(nanos, index, clock);
  }

  static LaneSnapshot create(
      Map<String, Lanes> netdevs,
      Map<PortId, PortLanes> ports,
      Map<String, EthtoolException.Reason> failures,
      List<Problem> problems,
      Map<String, Stamp> stamps) {
    return new AutoValue_LaneSnapshot(
        ImmutableSortedMap.copyOf(netdevs, NaturalOrder.INSTANCE),
        ImmutableSortedMap.copyOf(ports),
        ImmutableSortedMap.copyOf(failures, NaturalOrder.INSTANCE),
        ImmutableList.copyOf(problems),
        ImmutableMap.copyOf(stamps));
  }

  /** The netdevs that answered, those with no lanes or no statistics included. */
  public abstract ImmutableSortedMap<String, Lanes> netdevs();

  /** The ports that were asked for. */
  public abstract ImmutableSortedMap<PortId, PortLanes> ports();

  /** The netdevs that could not be read. {@link #problems()} has the messages. */
  public abstract ImmutableSortedMap<String, EthtoolException.Reason> failures();

  /** What could not be read, each under the path {@code /sys/class/net/NETDEV}. */
  public abstract ImmutableList<Problem> problems();

  abstract ImmutableMap<String, Stamp> stamps();

  /**
   * How each of {@link #netdevs()} moved since an earlier snapshot of the same host. A renamed
   * netdev is followed by its interface index; one that was created again is a reset, and a new one
   * has no baseline.
   *
   * @throws IllegalArgumentException if the other snapshot is the later one, or of another host or
   *     boot
   */
  public final ImmutableSortedMap<String, LanesDelta> since(LaneSnapshot earlier) {
    var deltas = ImmutableSortedMap.<String, LanesDelta>orderedBy(NaturalOrder.INSTANCE);
    netdevs().forEach((name, lanes) -> deltas.put(name, delta(name, lanes, earlier)));
    return deltas.build();
  }

  static Problem problem(String netdev, Problem.Kind kind, String message) {
    return Problem.builder(kind, "/sys/class/net/" + netdev, message)
        .aspect(Problem.Aspect.LANES)
        .item(netdev)
        .build();
  }

  /** The message of one of {@link #failures()}. */
  final String whyFailed(String netdev) {
    return problems().stream()
        .filter(problem -> problem.item().equals(Optional.of(netdev)))
        .findFirst()
        .orElseThrow()
        .message();
  }

  private LanesDelta delta(String name, Lanes lanes, LaneSnapshot earlier) {
    Stamp now = Objects.requireNonNull(stamps().get(name));
    String formerName = earlier.nameOf(now.index(), name);
    Stamp then = earlier.stamps().get(formerName);
    Lanes before = earlier.netdevs().get(formerName);
    if (then == null || before == null) {
      return lanes.since(Lanes.NONE, Duration.ZERO);
    }
    checkArgument(
        now.clock().equals(then.clock()),
        "the snapshots share no clock: they are of different hosts or boots");
    boolean replaced =
        now.index().isPresent() && then.index().isPresent() && !now.index().equals(then.index());
    return LaneComparison.between(
        before, lanes, Duration.ofNanos(now.nanos() - then.nanos()), replaced);
  }

  private String nameOf(OptionalInt index, String otherwise) {
    Stamp namesake = stamps().get(otherwise);
    if (index.isEmpty() || (namesake != null && namesake.index().equals(index))) {
      return otherwise;
    }
    return stamps().entrySet().stream()
        .filter(entry -> entry.getValue().index().equals(index))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(otherwise);
  }
}
