package io.rdmamap.placement;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Ordering;
import com.google.common.collect.SetMultimap;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some rails, grouped into the cards that GPUs are given whole. */
final class Cards {
  /** A port of a card or, with no ID, an adapter that shows none. */
  private record Rail(
      Object card, @Nullable PortId id, Optional<PciFunction> pci, Link.Fabric fabric, long rate) {}

  /** The fastest first, then by PCI address. */
  private final List<Rail> rails;

  private final ImmutableListMultimap<Object, Rail> cards;

  private Cards(List<Rail> rails) {
    this.rails = rails;
    this.cards = Multimaps.index(rails, Rail::card);
  }

  /** Returns the rails that can take work. */
  static Cards usable(Rails rails) {
    return new Cards(
        rails.usableLinks().stream()
            .map(link -> rail(link, link.port().capacity().orElse(0)))
            .sorted(Comparator.comparingLong(Rail::rate).reversed())
            .toList());
  }

  /** Returns the rails as if none were down, slow, hung or without its driver. */
  static Cards asBuilt(Rails rails) {
    List<Rail> all = new ArrayList<>();
    Set<PciAddress> silent = new HashSet<>(rails.lost().keySet());
    Map<Optional<String>, Link.Fabric> boards = new HashMap<>();
    for (Link link : rails.links()) {
      if (link.fabric() == Link.Fabric.UNKNOWN && link.obstacle() != null) {
        link.function().ifPresent(silent::add);
      } else {
        all.add(rail(link, 0));
        boards.put(link.device().pciFunction().flatMap(PciFunction::ids), link.fabric());
      }
    }
    for (PciFunction adapter : rails.adapters()) {
      Link.Fabric fabric = boards.get(adapter.ids());
      if (fabric != null && silent.contains(adapter.address())) {
        all.add(new Rail(adapter.address().slot(), null, Optional.of(adapter), fabric, 0));
      }
    }
    all.sort(
        Comparator.comparing(
            rail -> rail.pci().map(PciFunction::address),
            Comparators.emptiesFirst(Comparator.<PciAddress>naturalOrder())));
    return new Cards(all);
  }

  /** VFs whose PF is out of sight may be on one cable, so they are handed out singly. */
  private static Rail rail(Link link, long rate) {
    Object card = link.port().role() == PortRole.VIRTUAL_FUNCTION ? link.id() : link.card();
    return new Rail(card, link.id(), link.device().pciFunction(), link.fabric(), rate);
  }

  static PciDistance distance(PciFunction from, Optional<PciFunction> to) {
    return to.map(pci -> PciDistance.between(from, pci)).orElse(PciDistance.SYS);
  }

  ImmutableList<PortId> portsOf(Object card) {
    return ids(cards.get(card));
  }

  ImmutableList<PortId> portsBeside(PortId port) {
    return rails.stream()
        .filter(rail -> port.equals(rail.id()))
        .findFirst()
        .map(rail -> portsOf(rail.card()))
        .orElse(ImmutableList.of());
  }

  ImmutableList<PortId> portsNearest(PciFunction from) {
    return ids(nearest(from));
  }

  private static ImmutableList<PortId> ids(List<Rail> rails) {
    return rails.stream().flatMap(rail -> Stream.ofNullable(rail.id())).collect(toImmutableList());
  }

  private List<Rail> nearest(PciFunction from) {
    ListMultimap<PciDistance, Rail> byDistance =
        Multimaps.index(rails, rail -> distance(from, rail.pci()));
    return rails.isEmpty() ? rails : byDistance.get(Collections.min(byDistance.keySet()));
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
      nearest.put(gpu.address(), nearest(gpu).stream().map(Rail::card).distinct().toList());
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

  private boolean areAlike(Object one, Object other) {
    Rail a = cards.get(one).get(0);
    Rail b = cards.get(other).get(0);
    return a.fabric() == b.fabric() && a.rate() == b.rate();
  }
}
