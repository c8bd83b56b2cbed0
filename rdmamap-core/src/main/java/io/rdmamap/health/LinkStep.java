package io.rdmamap.health;

import com.google.common.collect.Iterables;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.Bond;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.LinkHistory.Link;
import io.rdmamap.internal.health.Rise;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.NetdevSettings;
import io.rdmamap.settings.PciSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Brings the links of a {@link LinkHistory} up to one look.
 *
 * @param sameBoot whether the counts are known to be of this boot, so that a fall is a reset
 */
record LinkStep(Evidence evidence, Instant began, Instant now, boolean sameBoot) {
  private static final String FALLS = "link/falls";
  private static final String GONE = "link/gone";
  private static final String SEEN_TWICE = "link/seen-twice";

  /** Begins the name under which an adapter's PCI address is kept. No netdev's name has a slash. */
  private static final String PLACE = "link/slot/";

  /** Begins the names of the counters' totals. */
  private static final String TOTAL = "total/";

  void applyTo(Map<PortId, Link> links) {
    followRenames(links);
    for (RdmaPort port : evidence.inventory().ports()) {
      if (!port.role().isView() && !port.state().equals(PortState.UNKNOWN)) {
        Link before = links.getOrDefault(port.id(), Link.unseen(port.id()));
        if (!isOvertaken(before) || !before.counts().containsKey(GONE)) {
          links.put(port.id(), next(before, port));
        }
      }
    }
    links.replaceAll(
        (id, link) ->
            link.active() && !isOvertaken(link) && hasGone(link, evidence) ? gone(link) : link);
  }

  /** A port's history belongs to its place on the bus, whatever its device is called. */
  private void followRenames(Map<PortId, Link> links) {
    Map<Object, PortId> current = new HashMap<>();
    for (RdmaDevice device : evidence.inventory().devices()) {
      for (RdmaPort port : device.ports()) {
        if (!port.role().isView()
            && !Inspection.isVirtual(device)
            && device.pciAddress().isPresent()) {
          current.put(List.of(device.pciAddress(), port.number()), port.id());
        }
      }
    }
    Set<PortId> taken = Set.copyOf(current.values());
    List<Link> moved = new ArrayList<>();
    for (Link link : List.copyOf(links.values())) {
      PortId was = link.portId();
      // A history of 0.2.0 has no time, and knows a card but not its function.
      if (placeOf(link).isPresent() && link.lastSeen().isPresent() && !isOvertaken(link)) {
        PortId lost = taken.contains(was) ? new PortId(was.device() + "~", was.number()) : was;
        PortId id = current.getOrDefault(List.of(placeOf(link), was.number()), lost);
        links.remove(was);
        moved.add(link.with(id, link.active(), link.counts()));
      }
    }
    moved.forEach(link -> links.put(link.portId(), link));
  }

  /** Another check saw the link while this one ran, so either may have the newer values. */
  private boolean isOvertaken(Link link) {
    return link.lastSeen().filter(began::isBefore).isPresent();
  }

  static boolean wasSeenTwice(Link link) {
    return link.counts().containsKey(SEEN_TWICE);
  }

  /** A port that is hidden, unreadable, or perhaps with a container or a guest, has not gone. */
  private static boolean hasGone(Link link, Evidence evidence) {
    PortId port = link.portId();
    Optional<PciAddress> card = placeOf(link).map(PciAddress::slot);
    HostSettings settings = evidence.settings();
    Optional<DeviceFilter> filter =
        evidence.input(Gathering.Extent.class).map(Gathering.Extent::filter);
    return evidence.inventory().port(port).isEmpty()
        && filter.filter(kept -> kept.includesPort(port) && !kept.selectsByLink()).isPresent()
        && !evidence.inventory().lacksPorts(DeviceFilter.onlyPorts(List.of(port)))
        && !settings.namespaceMode().equals(Optional.of(HostSettings.NamespaceMode.EXCLUSIVE))
        && settings.pciFunctions().stream()
            .filter(each -> each.kind() == PciSettings.Kind.ADAPTER_WITHOUT_DEVICE)
            .map(PciSettings::function)
            .filter(pci -> card.isEmpty() || card.get().equals(pci.address().slot()))
            .noneMatch(PciFunction::isHandedOver);
  }

  /** Returns the PCI function of a port that was active, and that no device serves now. */
  static Optional<PciAddress> emptiedPlace(Link link, Evidence evidence) {
    if (!link.counts().containsKey(GONE) || !hasGone(link, evidence)) {
      return Optional.empty();
    }
    return placeOf(link)
        .filter(at -> evidence.inventory().devices().stream().noneMatch(d -> serves(d, at)));
  }

  private static Optional<PciAddress> placeOf(Link link) {
    return link.counts().keySet().stream()
        .filter(name -> name.startsWith(PLACE))
        .flatMap(name -> PciAddress.tryParse(name.substring(PLACE.length())).stream())
        .findFirst();
  }

  /** A bond or a multi-port device serves all of its card's functions. */
  private static boolean serves(RdmaDevice device, PciAddress function) {
    boolean wholeCard =
        device.ports().size() > 1
            || device.ports().stream()
                .anyMatch(port -> port.bond().isPresent() && port.role().carriesWholeBond());
    PciAddress at = Inspection.isVirtual(device) ? null : device.pciAddress().orElse(null);
    return at != null && (wholeCard ? at.slot().equals(function.slot()) : at.equals(function));
  }

  private static Link gone(Link link) {
    Map<String, Long> counts = new TreeMap<>(link.counts());
    counts.put(GONE, 1L);
    return link.with(link.portId(), false, counts);
  }

  /** One fall can show in the state and in several counts, so the greatest of them is taken. */
  private Link next(Link before, RdmaPort port) {
    RdmaDevice device = evidence.inventory().device(port.id().device()).orElseThrow();
    boolean adapter = port.role() != PortRole.SOFTWARE && !Inspection.isVirtual(device);
    boolean overtaken = isOvertaken(before);
    Map<String, Long> counts = new TreeMap<>(before.counts());
    boolean returned = counts.remove(GONE) != null && adapter;
    Optional<PciAddress> place = device.pciAddress().filter(at -> adapter);
    Map<String, Long> earlier = Map.copyOf(counts);
    counts.keySet().removeIf(name -> name.startsWith(PLACE) || name.startsWith(TOTAL));
    place.ifPresent(at -> counts.put(PLACE + at, 1L));
    before.lastSeen().ifPresent(unused -> counts.put(SEEN_TWICE, 1L));

    long flaps = returned || (before.active() && !Inspection.isUp(port) && !overtaken) ? 1 : 0;
    for (Counter counter : evidence.countersOf(port.id())) {
      if (Inspection.countsFalls(counter.info()) && counter.reading().isAvailable()) {
        flaps = Math.max(flaps, rise(FALLS, counter, earlier, counts, overtaken));
        break;
      }
    }
    for (NetdevSettings netdev : cables(port)) {
      long count = netdev.carrierChanges().orElseThrow();
      flaps = Math.max(flaps, (count - earlier.getOrDefault(netdev.name(), count) + 1) / 2);
      // The next change of a netdev that is down is no fall.
      counts.put(netdev.name(), netdev.isDown() ? count + 1 : count);
    }
    // An overtaken look may have seen what it saw at any time since the other one began.
    Instant from = before.lastSeen().filter(began::isAfter).orElse(began);
    List<Rise> rises = new ArrayList<>(before.rises());
    for (Counter counter : keptCounters(port.id(), evidence)) {
      long rise = rise(TOTAL + counter.info(), counter, earlier, counts, overtaken);
      if (rise > 0) {
        rises.add(new Rise(counter.info().toString(), from, now, rise));
      }
    }
    if (overtaken) {
      earlier.forEach((name, count) -> counts.merge(name, count, Math::max));
    }
    return new Link(
        port.id(),
        overtaken ? before.active() : Inspection.isUp(port),
        counts,
        before.flaps() + flaps,
        flaps > 0 ? Optional.of(now) : before.lastFlap(),
        Optional.of(now),
        Rise.thinned(rises, now, Gathering.longestWindow(evidence)));
  }

  /** Returns the counters whose rises are kept for a port. A device's go with its last port. */
  static List<Counter> keptCounters(PortId port, Evidence evidence) {
    Map<String, Counter> byName = new LinkedHashMap<>();
    evidence.countersOf(port).forEach(each -> byName.put(each.info().toString(), each));
    DeviceCounters device =
        evidence.counters().flatMap(all -> all.device(port.device())).orElse(null);
    PortCounters last = device == null ? null : Iterables.getLast(device.ports(), null);
    if (device != null && last != null && last.id().equals(port)) {
      device.hwCounters().counters().forEach(c -> byName.putIfAbsent(c.info().toString(), c));
    }
    // A link's falls are kept as its flaps.
    return byName.values().stream()
        .filter(each -> each.reading().isAvailable() && !Inspection.countsFalls(each.info()))
        .filter(each -> each.info().kind() == CounterInfo.Kind.COUNTER)
        .toList();
  }

  /** All that was counted since a reset is new, but a boot is no reset. */
  private long rise(
      String name,
      Counter counter,
      Map<String, Long> earlier,
      Map<String, Long> counts,
      boolean overtaken) {
    long count = counter.reading().value().orElseThrow().longValue();
    long rise = count - earlier.getOrDefault(name, count);
    counts.put(name, count);
    return rise < 0 && sameBoot && !overtaken ? count : rise;
  }

  /** IPoIB loses its carrier for reasons that are not the link's. */
  private List<NetdevSettings> cables(RdmaPort port) {
    List<String> names = new ArrayList<>();
    if (port.bond().isPresent() && port.role().carriesWholeBond()) {
      port.bond().get().members().stream().map(Bond.Member::netdev).forEach(names::add);
    }
    port.netdevs().stream().limit(1).forEach(names::add);
    return names.stream()
        .distinct()
        .flatMap(name -> evidence.settings().netdev(name).stream())
        .filter(netdev -> !port.linkLayer().equals(LinkLayer.INFINIBAND))
        .filter(each -> each.portIds().contains(port.id()) && each.carrierChanges().isPresent())
        .toList();
  }
}
