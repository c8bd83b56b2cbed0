package io.rdmamap.placement;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.placement.PortUse.Obstacle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Finds the sockets that a model of card does not use for rails: one that is idle on every card is
 * spare, and a second one that is slower on every card is for storage.
 */
final class OtherSockets {
  private OtherSockets() {}

  /** Returns the reason for each such link. */
  static Map<PortId, String> of(List<Link> links, Set<PortId> carriedTraffic) {
    Predicate<Link> used = link -> !isIdle(link) || carriedTraffic.contains(link.port().id());
    ListMultimap<Object, Link> byCard = Multimaps.index(links, Link::card);
    Map<PortId, String> found = new HashMap<>();
    Function<Link, Object> kind =
        link ->
            List.of(
                link.model().<Object>map(m -> m).orElse(link.card()), link.device().besideGpu());
    for (List<Link> model : Link.groups(links, kind)) {
      for (List<Link> socket : Link.groups(model, Link::socket)) {
        List<Link> others =
            socket.stream()
                .flatMap(link -> byCard.get(link.card()).stream())
                .filter(link -> !link.socket().equals(socket.get(0).socket()))
                .toList();
        if (socket.stream().allMatch(OtherSockets::isIdle) && others.stream().anyMatch(used)) {
          String spare = "it is a spare socket, which no card of its model uses";
          socket.stream().filter(used.negate()).forEach(link -> found.put(link.id(), spare));
        } else if (isForStorage(socket, others, model)) {
          socket.forEach(
              link -> found.put(link.id(), "this socket is slower than the first on every card"));
        }
      }
    }
    return found;
  }

  private static boolean isIdle(Link link) {
    return link.hasSignal()
        ? link.obstacle() == Obstacle.NO_ADDRESS
        : !link.port().state().equals(PortState.UNKNOWN);
  }

  /** When every first socket is dead, only what the card can do shows that the second is slower. */
  private static boolean isForStorage(List<Link> socket, List<Link> others, List<Link> model) {
    Link any = socket.get(0);
    long speed = Link.liveSpeed(socket).orElse(Long.MAX_VALUE);
    OptionalLong first = Link.liveSpeed(others);
    return (any.function().map(PciAddress::function).orElse(0) > 0
            || !any.port().equals(any.device().ports().get(0)))
        && any.port().role() == PortRole.PHYSICAL
        && others.stream().allMatch(other -> other.fabric() == any.fabric())
        && socket.stream().filter(Link::hasSignal).count() > 1
        && (first.isPresent() ? speed < first.getAsLong() : speed <= Chips.capability(model) / 2);
  }
}
