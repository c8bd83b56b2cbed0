package io.rdmamap.placement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Ordering;
import com.google.common.collect.SetMultimap;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Some rails, grouped into the cards that GPUs are given whole. */
final class Cards {
  private final ToLongFunction<Link> rate;

  /** The fastest first, then in the order given. */
  private final List<Link> links;

  private final ImmutableListMultimap<Object, Link> cards;

  Cards(List<Link> links, ToLongFunction<Link> rate) {
    this.rate = rate;
    this.links = links.stream().sorted(Comparator.comparingLong(rate).reversed()).toList();
    this.cards = Multimaps.index(this.links, Cards::of);
  }

  /** VFs whose PF is out of sight may be on one cable, so they are handed out singly. */
  static Object of(Link link) {
    return link.port().role() == PortRole.VIRTUAL_FUNCTION ? link.id() : link.card();
  }

  static PciDistance distance(PciFunction from, RdmaDevice to) {
    return to.pciFunction().map(pci -> PciDistance.between(from, pci)).orElse(PciDistance.SYS);
  }

  List<PortId> portsOf(Object card) {
    return Lists.transform(cards.get(card), Link::id);
  }

  List<Link> nearest(PciFunction from) {
    ListMultimap<PciDistance, Link> byDistance =
        Multimaps.index(links, link -> distance(from, link.device()));
    return links.isEmpty() ? links : byDistance.get(Collections.min(byDistance.keySet()));
  }

  /**
   * Returns the cards of each GPU, in order of address.
   *
   * @param earlier the cards that GPUs keep, where those are still among their best
   */
  SetMultimap<PciAddress, Object> deal(
      Collection<PciFunction> gpus, SetMultimap<PciAddress, Object> earlier) {
    Map<PciAddress, List<Object>> nearest = new TreeMap<>();
    for (PciFunction gpu : gpus) {
      nearest.put(gpu.address(), nearest(gpu).stream().map(Cards::of).distinct().toList());
    }
    Map<PciAddress, Object> first =
        EvenSpread.of(
            nearest,
            (gpu, card) ->
                earlier.containsEntry(gpu, card)
                    && areAlike(card, requireNonNull(nearest.get(gpu)).get(0)));

    Map<Object, List<PciAddress>> takers =
        new TreeMap<>(Ordering.explicit(cards.keySet().asList()));
    Set<Object> taken = new HashSet<>(first.values());
    nearest.forEach(
        (gpu, near) ->
            near.stream()
                .filter(card -> !taken.contains(card))
                .filter(card -> areAlike(requireNonNull(first.get(gpu)), card))
                .forEach(
                    card -> takers.computeIfAbsent(card, unused -> new ArrayList<>()).add(gpu)));

    SetMultimap<PciAddress, Object> dealt =
        MultimapBuilder.treeKeys().linkedHashSetValues().build();
    first.forEach(dealt::put);
    EvenSpread.of(takers, (card, gpu) -> earlier.containsEntry(gpu, card))
        .forEach((card, gpu) -> dealt.put(gpu, card));
    return dealt;
  }

  /** A card that could not be read is taken to be like any other. */
  private boolean areAlike(Object one, Object other) {
    Link a = cards.get(one).get(0);
    Link b = cards.get(other).get(0);
    boolean unread = a.fabric() == Link.Fabric.UNKNOWN || b.fabric() == Link.Fabric.UNKNOWN;
    return (unread || a.fabric() == b.fabric()) && rate.applyAsLong(a) == rate.applyAsLong(b);
  }
}
