package io.rdmamap.placement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import io.rdmamap.placement.Link.Fabric;
import io.rdmamap.placement.PortUse.Obstacle;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Guesses which class of link, a fabric and a speed, a host keeps for its jobs. */
final class RailClass {
  private static final Comparator<Group> FASTEST = Comparator.comparingLong(Group::speed);

  /** Between fabrics, a cluster adapter counts at what it can do, however it has trained. */
  private static final Comparator<Group> LIKELIEST =
      Comparator.comparingLong(Group::potential)
          .thenComparingDouble(group -> (double) group.speed() * group.links().size())
          .thenComparing(Group::fabric, Comparator.reverseOrder());

  private record Group(Fabric fabric, long speed, Collection<Link> links) {
    boolean works() {
      return links.stream().anyMatch(Link::works);
    }

    boolean isCluster() {
      return links.iterator().next().isOnClusterFabric();
    }

    long potential() {
      long top = isCluster() ? links.stream().mapToLong(Link::topRate).max().orElse(0) : 0;
      return Math.max(speed, top);
    }

    long cards() {
      return links.stream().map(Link::card).distinct().count();
    }
  }

  /** The best rate that any link of each kind has reached; 0 if none has a signal. */
  private final Map<Object, Long> reached = new HashMap<>();

  private final Group chosen;
  private final boolean mostlyUnbonded;
  private final ImmutableListMultimap<Object, Link> byCard;
  private final ImmutableListMultimap<Object, Link> bySocket;

  /** Chooses among links, of which there is at least one. */
  RailClass(List<Link> links) {
    links.forEach(link -> reached.merge(link.kind(), link.speed(), Math::max));
    // A pod's rails are the best of what it was given.
    List<Link> given = links.stream().filter(link -> link.obstacle() != Obstacle.NO_NODE).toList();
    chosen = choose(groups(given.isEmpty() ? links : given));
    long bonds = chosen.links().stream().filter(Link::isBond).count();
    mostlyUnbonded = chosen.links().size() > 2 * bonds;
    byCard = Multimaps.index(links, Link::card);
    bySocket = Multimaps.index(links, link -> List.of(link.kind(), link.socket()));
  }

  private long reached(Link link) {
    return requireNonNull(reached.get(link.kind()));
  }

  private long speed(Link link) {
    return reached(link) > 0 ? reached(link) : link.topRate();
  }

  private List<Group> groups(List<Link> links) {
    // Adapters that have no link at all are kept apart: they may never have had a cable.
    return Multimaps.index(links, link -> List.of(link.fabric(), speed(link), reached(link) > 0))
        .asMap()
        .values()
        .stream()
        .map(
            some -> new Group(some.iterator().next().fabric(), speed(some.iterator().next()), some))
        .toList();
  }

  private static Group choose(List<Group> groups) {
    List<Group> working = groups.stream().filter(Group::works).toList();
    List<Group> among = working.isEmpty() ? groups : working;
    Group fastest =
        Multimaps.index(among, Group::fabric).asMap().values().stream()
            .map(sameFabric -> sameFabric.stream().max(FASTEST).orElseThrow())
            .max(LIKELIEST)
            .orElseThrow();
    // Eight rails beside one newer card, which then is for storage.
    Group best =
        among.stream()
            .filter(group -> group.links().size() >= 4L * fastest.links().size())
            .filter(group -> 2 * group.speed() >= fastest.speed())
            .max(LIKELIEST)
            .orElse(fastest);
    return groups.stream()
        .filter(group -> best.works() && !group.works() && haveAllFailed(group, best))
        .max(LIKELIEST)
        .orElse(best);
  }

  /** Tells rails that have all failed from spare adapters, beside the best links that work. */
  private static boolean haveAllFailed(Group dead, Group live) {
    if (dead.links().stream().allMatch(Link::isSwitchedOff)) {
      return false;
    }
    // A link that has a signal but no address was more likely never set up.
    boolean down = dead.links().stream().noneMatch(Link::hasSignal);
    if (dead.isCluster() && !live.isCluster()) {
      return dead.speed() == 0
          ? dead.cards() >= live.cards()
          : dead.speed() >= live.speed() && dead.cards() >= live.cards();
    } else if (live.isCluster() && !dead.isCluster()) {
      return dead.speed() >= live.speed() && dead.cards() >= 4 * live.cards();
    }
    return dead.speed() > live.speed()
        && (dead.cards() > live.cards()
            || (down && dead.cards() == live.cards() && dead.speed() >= 4 * live.speed()));
  }

  /**
   * Returns why a link is no rail, or nothing if it is one.
   *
   * @param anySpeed whether the user has said how fast is fast enough
   */
  Optional<String> whyNot(Link link, boolean anySpeed) {
    if (link.fabric() != chosen.fabric() && link.fabric() != Fabric.UNKNOWN) {
      return Optional.of("it is on " + link.fabric().words + ", and the rails on " + fabric());
    } else if (isSpareSocket(link)) {
      return Optional.of("it is a spare socket of an adapter that is in use");
    } else if (anySpeed) {
      return Optional.empty();
    } else if (link.isBond() && mostlyUnbonded) {
      return Optional.of("it is a bond, and the rails are not");
    } else if (reached(link) > 0) {
      return reached(link) >= chosen.speed()
          ? Optional.empty()
          : Optional.of("it is of a slower class than the rails, which are " + this);
    }
    boolean alike =
        link.hasSignal()
            || link.model().isEmpty()
            || chosen.links().stream().map(Link::kind).anyMatch(link.kind()::equals)
            || (link.fabric() == Fabric.UNKNOWN && isTwinOfARail(link))
            || (link.isOnClusterFabric() && !link.isSwitchedOff() && speed(link) >= chosen.speed());
    return alike
        ? Optional.empty()
        : Optional.of(
            link.isUnread()
                ? "whether it is a rail is unknown"
                : "no adapter of its model is in use");
  }

  /** A link's kind includes its fabric, which may not have been read. */
  private boolean isTwinOfARail(Link link) {
    return chosen.links().stream()
        .anyMatch(rail -> rail.model().equals(link.model()) && rail.socket().equals(link.socket()));
  }

  /** The second port of a card is spare if it is switched off, or is down on all such cards. */
  private boolean isSpareSocket(Link link) {
    List<Link> alike = bySocket.get(List.of(link.kind(), link.socket()));
    return isSilentOnALiveCard(link)
        && (link.isSwitchedOff()
            || (alike.size() > 1 && alike.stream().noneMatch(Link::hasSignal)));
  }

  private boolean isSilentOnALiveCard(Link link) {
    return !link.hasSignal() && byCard.get(link.card()).stream().anyMatch(Link::hasSignal);
  }

  /** Returns why a link that is a rail is one. */
  String why(Link link) {
    boolean slow =
        link.hasSignal()
            && link.fabric() != Fabric.EFA
            && link.port().rate().filter(rate -> rate.bitsPerSecond() < chosen.speed()).isPresent();
    return (link.hasSignal() && !slow
            ? "it is of the job's class of link, "
            : "its adapter is one for ")
        + this
        + (slow ? ", although it runs slower" : "");
  }

  private String fabric() {
    return chosen.fabric().words;
  }

  @Override
  public String toString() {
    return chosen.speed() < Link.GIGABIT || chosen.fabric() == Fabric.EFA
        ? fabric()
        : fabric()
            + " at "
            + BigDecimal.valueOf(chosen.speed(), 9).stripTrailingZeros().toPlainString()
            + " Gb/s";
  }
}
