package io.rdmamap.placement;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.placement.PortUse.Obstacle;
import io.rdmamap.placement.PortUse.Purpose;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The ports that a job should use: one for each link of the host's fastest class, all on one
 * fabric. A link's class is the best rate that any adapter of its model has reached, so a rail that
 * is down or has trained slow is still a rail. A VF is a rail where its PF is not among the devices
 * or is of no use here.
 *
 * <p>It is a guess, and {@link #uses()} gives its reasons. Reads nothing. Immutable.
 */
public final class Rails {
  private static final long LEAST_FOR_STORAGE = 40 * Link.GIGABIT;

  private final ImmutableList<RdmaDevice> devices;
  private final ImmutableSortedMap<PortId, PortUse> uses;

  /** The rails that can take work, by PCI address. */
  private final ImmutableList<Link> usable;

  private Rails(ImmutableList<RdmaDevice> devices, DeviceFilter filter) {
    Links found = new Links(devices, filter);
    Map<PortId, PortUse> all = new HashMap<>();
    found.others().forEach(use -> all.put(use.portId(), use));
    if (!found.links().isEmpty()) {
      judge(found.links(), filter, all);
    }
    this.devices = devices;
    this.uses = ImmutableSortedMap.copyOf(all);
    this.usable =
        found.links().stream()
            .filter(link -> use(link.way().id()).filter(Rails::isUsableRail).isPresent())
            .collect(toImmutableList());
  }

  private static void judge(List<Link> links, DeviceFilter filter, Map<PortId, PortUse> uses) {
    RailClass guess = new RailClass(links);
    Map<PortId, String> notRails = new HashMap<>();
    for (Link link : links) {
      if (!filter.namesDeviceOf(link.way().id())) {
        guess
            .whyNot(link, filter.selectsByRate())
            .ifPresent(why -> notRails.put(link.way().id(), why));
      }
    }
    // Link-local GIDs do reach the same link, so they serve where no rail has anything better.
    boolean anyAddress =
        links.stream()
            .anyMatch(link -> link.obstacle() == null && !notRails.containsKey(link.way().id()));
    for (Link link : links) {
      PortId id = link.way().id();
      String whyNot = notRails.get(id);
      boolean named = filter.namesDeviceOf(id);
      boolean waived = link.obstacle() == Obstacle.NO_ADDRESS && (named || !anyAddress);
      uses.put(
          id,
          whyNot != null
              ? PortUse.ofLink(link, otherPurpose(link), link.obstacle(), whyNot)
              : PortUse.ofLink(
                  link,
                  Purpose.RAIL,
                  waived ? null : link.obstacle(),
                  named ? "the filter names it" : guess.why(link)));
    }
  }

  private static Purpose otherPurpose(Link link) {
    return link.obstacle() != null
        ? Purpose.UNUSED
        : link.speed() >= LEAST_FOR_STORAGE ? Purpose.STORAGE : Purpose.MANAGEMENT;
  }

  private static boolean isUsableRail(PortUse use) {
    return use.purpose() == Purpose.RAIL && use.obstacle().isEmpty();
  }

  /** Returns the rails among these devices. */
  public static Rails of(Iterable<RdmaDevice> devices) {
    return of(devices, DeviceFilter.all());
  }

  /**
   * Returns the rails among the ports that a filter keeps, such as {@code host.filter()}. A port
   * that it {@linkplain DeviceFilter#namesDeviceOf names} is a rail whatever its class, unless it
   * is a representor or a plane. A least rate takes the place of the fastest class.
   */
  public static Rails of(Iterable<RdmaDevice> devices, DeviceFilter filter) {
    return new Rails(ImmutableList.copyOf(devices), filter);
  }

  /** Returns the rails in order, those that cannot be used included. */
  public ImmutableList<PortId> all() {
    return uses.values().stream()
        .filter(use -> use.purpose() == Purpose.RAIL)
        .map(PortUse::portId)
        .collect(toImmutableList());
  }

  /** Returns the rails that a job here can use, in order. */
  public ImmutableList<PortId> usable() {
    return usable.stream().map(link -> link.way().id()).sorted().collect(toImmutableList());
  }

  /** Returns what every port is for, in order. */
  public ImmutableList<PortUse> uses() {
    return uses.values().asList();
  }

  /** Returns what one port is for. */
  public Optional<PortUse> use(PortId port) {
    return Optional.ofNullable(uses.get(port));
  }

  /**
   * Returns the value of {@code NCCL_IB_HCA} that selects the usable rails among some ports, such
   * as {@link #all()} or one GPU's. Empty if there are none that NCCL's own transport can use: it
   * skips EFA, which takes a plug-in. Also empty if the syntax cannot spell a name, such as {@code
   * a,b}.
   */
  public Optional<String> ncclIbHca(Collection<PortId> among) {
    Set<PortId> skipped =
        usable.stream()
            .filter(link -> link.fabric() == Link.Fabric.EFA)
            .map(link -> link.way().id())
            .collect(Collectors.toSet());
    List<PortId> ports = usableAmong(among).stream().filter(id -> !skipped.contains(id)).toList();
    return spelt(ports, NcclIbHca::format);
  }

  /**
   * Returns the value of {@code UCX_NET_DEVICES} for the usable rails among some ports, if there
   * are any and it can spell their names.
   */
  public Optional<String> ucxNetDevices(Collection<PortId> among) {
    return spelt(usableAmong(among), UcxNetDevices::format);
  }

  private static Optional<String> spelt(List<PortId> ports, Function<List<PortId>, String> format) {
    return !ports.isEmpty() && ports.stream().allMatch(PortList::canSpell)
        ? Optional.of(format.apply(ports))
        : Optional.empty();
  }

  private List<PortId> usableAmong(Collection<PortId> ports) {
    return ports.stream().filter(id -> use(id).filter(Rails::isUsableRail).isPresent()).toList();
  }

  ImmutableList<RdmaDevice> devices() {
    return devices;
  }

  ImmutableList<Link> usableLinks() {
    return usable;
  }

  @Override
  public String toString() {
    return "Rails" + all();
  }
}
