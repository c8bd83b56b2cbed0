package io.rdmamap.placement;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Ordering;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Where a host's RDMA ports sit relative to other PCI functions, such as GPUs. */
public final class Topology {
  private final Map<PortId, RdmaDevice> devices = new TreeMap<>();

  /** The rails that can take work: the fastest first, then by PCI address. */
  private final ImmutableMap<PortId, Link> usable;

  private Topology(Rails rails) {
    for (RdmaDevice device : rails.inventory().devices()) {
      device.ports().forEach(port -> devices.putIfAbsent(port.id(), device));
    }
    List<Link> links = new ArrayList<>(rails.usableLinks());
    links.sort(Comparator.comparing(Topology::rate).reversed());
    this.usable = Maps.uniqueIndex(links, Link::id);
  }

  /** Returns the topology in which these rails get work, such as those that a filter chose. */
  public static Topology ofRails(Rails rails) {
    return new Topology(rails);
  }

  /**
   * Returns every port in order, whatever its state. One that is not on PCI is {@code SYS} away.
   */
  public ImmutableMap<PortId, PciDistance> distances(PciFunction from) {
    Function<RdmaDevice, PciDistance> distance =
        device ->
            device.pciFunction().map(pci -> PciDistance.between(from, pci)).orElse(PciDistance.SYS);
    return ImmutableMap.copyOf(Maps.transformValues(devices, distance::apply));
  }

  /** Returns all the usable rails at the least distance: the fastest first, then by address. */
  public ImmutableList<PortId> nearest(PciFunction from) {
    Map<PortId, PciDistance> distances = Maps.filterKeys(distances(from), usable::containsKey);
    PciDistance least =
        distances.values().stream().min(Comparator.naturalOrder()).orElse(PciDistance.SYS);
    return usable.keySet().stream()
        .filter(port -> distances.get(port) == least)
        .collect(toImmutableList());
  }

  /**
   * Returns the CPUs nearest to a port, ascending; none where they are not known.
   *
   * @throws IllegalArgumentException if there is no such port
   */
  public ImmutableList<Integer> localCpus(PortId port) {
    RdmaDevice device = devices.get(port);
    if (device == null) {
      throw port.notAmong(devices.keySet());
    }
    return device.pciFunction().map(PciFunction::localCpus).orElse(ImmutableList.of());
  }

  /**
   * Gives each GPU one of its nearest cards, with all of that card's usable rails, so that the
   * busiest card has as few GPUs as possible. The ports of one card may lead to separate planes of
   * a fabric, and a GPU needs them all. Nearest cards that are left over are then spread over the
   * GPUs whose own has the same link layer and rate. A GPU gets nothing only if no rail is usable.
   *
   * <p>The result is in order of address, and does not depend on the order of {@code gpus}, so the
   * processes of one job agree without talking. Time is quadratic in the GPUs at worst.
   */
  public ImmutableListMultimap<PciAddress, PortId> assign(Collection<PciFunction> gpus) {
    // A card goes by its first port.
    Map<Object, PortId> firstPorts = new HashMap<>();
    ImmutableListMultimap<PortId, PortId> cards =
        Multimaps.index(
            usable.keySet(), port -> firstPorts.computeIfAbsent(card(port), unused -> port));
    Map<PciAddress, List<PortId>> nearest = new TreeMap<>();
    for (PciFunction gpu : gpus) {
      nearest.put(
          gpu.address(),
          nearest(gpu).stream().map(port -> firstPorts.get(card(port))).distinct().toList());
    }
    Map<PciAddress, PortId> first = EvenSpread.of(nearest);

    Map<PortId, List<PciAddress>> takers =
        new TreeMap<>(Ordering.explicit(usable.keySet().asList()));
    Set<PortId> taken = new HashSet<>(first.values());
    for (var own : first.entrySet()) {
      for (PortId card : requireNonNull(nearest.get(own.getKey()))) {
        if (!taken.contains(card) && areAlike(own.getValue(), card)) {
          takers.computeIfAbsent(card, unused -> new ArrayList<>()).add(own.getKey());
        }
      }
    }

    ImmutableListMultimap.Builder<PciAddress, PortId> result = ImmutableListMultimap.builder();
    first.forEach((gpu, card) -> result.putAll(gpu, cards.get(card)));
    EvenSpread.of(takers).forEach((card, gpu) -> result.putAll(gpu, cards.get(card)));
    return result.build();
  }

  /** VFs whose PF is out of sight may be on one cable, so they are handed out singly. */
  private Object card(PortId port) {
    Link link = requireNonNull(usable.get(port));
    return link.port().role() == PortRole.VIRTUAL_FUNCTION ? port : link.card();
  }

  private boolean areAlike(PortId one, PortId other) {
    Link a = requireNonNull(usable.get(one));
    Link b = requireNonNull(usable.get(other));
    return a.fabric() == b.fabric() && rate(a) == rate(b);
  }

  private static long rate(Link link) {
    return link.port().capacity().orElse(0);
  }
}
