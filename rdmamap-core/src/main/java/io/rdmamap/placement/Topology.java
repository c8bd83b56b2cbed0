package io.rdmamap.placement;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/** Where a host's RDMA ports sit relative to other PCI functions, such as GPUs. */
public final class Topology {
  private final Map<PortId, RdmaDevice> devices = new TreeMap<>();

  private final Cards asBuilt;
  private final Cards usable;

  private Topology(Rails rails) {
    for (RdmaDevice device : rails.inventory().devices()) {
      device.ports().forEach(port -> devices.putIfAbsent(port.id(), device));
    }
    this.asBuilt = Cards.asBuilt(rails);
    this.usable = Cards.usable(rails);
  }

  /** Returns the topology in which these rails get work, such as those that a filter chose. */
  public static Topology ofRails(Rails rails) {
    return new Topology(rails);
  }

  /**
   * Returns every port in order, whatever its state. One that is not on PCI is {@code SYS} away.
   */
  public ImmutableMap<PortId, PciDistance> distances(PciFunction from) {
    return ImmutableMap.copyOf(
        Maps.transformValues(devices, to -> Cards.distance(from, to.pciFunction())));
  }

  /** Returns all the usable rails at the least distance: the fastest first, then by address. */
  public ImmutableList<PortId> nearest(PciFunction from) {
    return usable.portsNearest(from);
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
   * processes of one job agree without talking. A rail that is down, slow or hung moves the GPUs
   * that had it, and others only to keep the spread even. Time is quadratic in the GPUs at worst.
   *
   * @param gpus all of the host's GPUs; {@code Share} gives the part that belongs to a few
   */
  public ImmutableListMultimap<PciAddress, PortId> assign(Collection<PciFunction> gpus) {
    SetMultimap<PciAddress, Object> usual = asBuilt.deal(gpus, ImmutableSetMultimap.of());
    ImmutableListMultimap.Builder<PciAddress, PortId> result = ImmutableListMultimap.builder();
    usable.deal(gpus, usual).forEach((gpu, card) -> result.putAll(gpu, usable.portsOf(card)));
    return result.build();
  }

  /** Returns all the usable rails of a usable rail's card; none for any other port. */
  public ImmutableList<PortId> sameCard(PortId rail) {
    return usable.portsBeside(rail);
  }
}
