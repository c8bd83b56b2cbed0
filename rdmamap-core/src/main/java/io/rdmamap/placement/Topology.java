package io.rdmamap.placement;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Where a host's RDMA ports sit relative to other PCI functions, such as GPUs. */
public final class Topology {
  private final ImmutableMap<PortId, RdmaDevice> devices;

  /** The ports that can take work, the fastest first. */
  private final ImmutableMap<PortId, RdmaPort> usable;

  private Topology(List<RdmaDevice> all) {
    // Where verbs exist at all, a device without them is for management, as ConnectX-8's SMI is.
    boolean anyVerbs = all.stream().anyMatch(ContainerDevices::hasVerbs);
    Map<PortId, RdmaDevice> owners = new TreeMap<>();
    List<RdmaPort> active = new ArrayList<>();
    for (RdmaDevice device : all) {
      for (RdmaPort port : device.ports()) {
        if (owners.putIfAbsent(port.id(), device) == null
            && port.isActive()
            && (!anyVerbs || ContainerDevices.hasVerbs(device))) {
          active.add(port);
        }
      }
    }
    active.sort(Comparator.comparing(Topology::rate).reversed().thenComparing(RdmaPort::id));
    this.devices = ImmutableMap.copyOf(owners);
    this.usable = Maps.uniqueIndex(active, RdmaPort::id);
  }

  /** Returns the topology of these devices. Leave out those that should get no work. */
  public static Topology of(Iterable<RdmaDevice> devices) {
    return new Topology(ImmutableList.copyOf(devices));
  }

  /**
   * Returns every port in order, whatever its state. One that is not on PCI is {@code SYS} away.
   */
  public ImmutableMap<PortId, PciDistance> distances(PciFunction from) {
    return ImmutableMap.copyOf(
        Maps.transformValues(
            devices,
            device ->
                device
                    .pciFunction()
                    .map(pci -> PciDistance.between(from, pci))
                    .orElse(PciDistance.SYS)));
  }

  /** Returns all the active ports at the least distance: the fastest first, then in order. */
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
   * Gives each GPU one of its {@link #nearest} ports, so that the busiest port has as few GPUs as
   * possible. Nearest ports that are left over are then spread over the GPUs whose own port has the
   * same link layer and rate. A GPU gets nothing only if no port is active.
   *
   * <p>The result is in order of address, and does not depend on the order of {@code gpus}, so the
   * processes of one job agree without talking. Time is quadratic in the GPUs at worst.
   */
  public ImmutableListMultimap<PciAddress, PortId> assign(Collection<PciFunction> gpus) {
    Map<PciAddress, List<PortId>> nearest = new TreeMap<>();
    gpus.forEach(gpu -> nearest.put(gpu.address(), nearest(gpu)));
    Map<PciAddress, PortId> first = EvenSpread.of(nearest);

    Map<PortId, List<PciAddress>> takers = new TreeMap<>();
    Set<PortId> taken = new HashSet<>(first.values());
    first.forEach(
        (gpu, own) -> {
          for (PortId port : requireNonNull(nearest.get(gpu))) {
            if (!taken.contains(port) && areAlike(own, port)) {
              takers.computeIfAbsent(port, unused -> new ArrayList<>()).add(gpu);
            }
          }
        });
    ImmutableListMultimap.Builder<PciAddress, PortId> result = ImmutableListMultimap.builder();
    first.forEach(result::put);
    EvenSpread.of(takers).forEach((port, gpu) -> result.put(gpu, port));
    return result.build();
  }

  private boolean areAlike(PortId one, PortId other) {
    RdmaPort a = requireNonNull(usable.get(one));
    RdmaPort b = requireNonNull(usable.get(other));
    return a.linkLayer().equals(b.linkLayer()) && rate(a) == rate(b);
  }

  private static long rate(RdmaPort port) {
    return port.rate().map(LinkRate::bitsPerSecond).orElse(0L);
  }
}
