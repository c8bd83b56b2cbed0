package io.rdmamap.health;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.Symptom;
import io.rdmamap.device.Bond;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.NetdevSettings;
import io.rdmamap.settings.PciSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What earlier checks saw of a host's links. With it a policy notices a flap between two checks,
 * and keeps the node suspect after the link has come back.
 *
 * <pre>{@code
 * Evidence evidence = policy.gather(host);
 * history = history.after(evidence, Instant.now(), Duration.ofHours(1));
 * HealthReport report = policy.judge(evidence.with(LinkHistory.class, history));
 * }</pre>
 *
 * <p>A link has flapped if it has left the active state, if its driver has counted a fall, if its
 * adapter has gone and come back, or if its netdev or a member of its bond has lost the carrier,
 * which some changes of settings also cause. An adapter that was in use and stays away is a fault
 * until the next boot. Immutable; {@code RdmaJson} saves and reads it.
 */
@AutoValue
public abstract class LinkHistory {
  private static final String FALLS = "link/falls";
  private static final String GONE = "link/gone";

  /** Begins the name under which an adapter's PCI slot is kept. No netdev's name has a slash. */
  private static final String SLOT = "link/slot/";

  LinkHistory() {}

  /** Returns the history before the first check. */
  public static LinkHistory empty() {
    return of(null, List.of());
  }

  /** Returns a history that was saved. */
  public static LinkHistory of(@Nullable String bootId, Iterable<Link> links) {
    return new AutoValue_LinkHistory(Optional.ofNullable(bootId), ImmutableList.copyOf(links));
  }

  /** The boot to which the counts belong; see {@link HostSettings#bootId()}. */
  public abstract Optional<String> bootId();

  /** The ports that have been seen, in order. */
  public abstract ImmutableList<Link> links();

  /**
   * Returns this history with what some evidence shows, which must be newer than any that it has
   * had. An earlier moment in the evidence serves only for ports of which this history knows
   * nothing.
   *
   * @param memory how long a link must go without a flap before its flaps are forgotten
   */
  public final LinkHistory after(Evidence evidence, Instant now, Duration memory) {
    checkArgument(!memory.isNegative(), "a time to remember is not negative: %s", memory);
    Optional<String> boot = SettingsRule.settingsIn(evidence).bootId();
    boolean rebooted = boot.isPresent() && bootId().isPresent() && !boot.equals(bootId());
    Map<PortId, Link> links = new TreeMap<>();
    for (Link link : links()) {
      boolean recent =
          link.lastFlap()
              .filter(at -> Duration.between(at, now).compareTo(memory) <= 0)
              .isPresent();
      if (recent || !rebooted) {
        links.put(
            link.portId(),
            Link.of(
                link.portId(),
                link.active() && !rebooted,
                rebooted ? Map.of() : link.counts(),
                recent ? link.flaps() : 0,
                recent ? link.lastFlap().orElse(null) : null));
      }
    }
    // The earlier moment may be older than what is known, and would then be counted again.
    Map<PortId, Link> known =
        Map.copyOf(Maps.filterValues(links, link -> !link.counts().isEmpty() || link.active()));
    evidence.earlier().ifPresent(earlier -> add(earlier, now, false, links));
    links.putAll(known);
    add(evidence, now, boot.isPresent() && boot.equals(bootId()), links);
    links.replaceAll((id, link) -> link.active() && hasGone(id, evidence) ? gone(link) : link);
    return of(boot.or(this::bootId).orElse(null), links.values());
  }

  /** A port that is hidden, unreadable, or perhaps with a container or a guest, has not gone. */
  private static boolean hasGone(PortId port, Evidence evidence) {
    HostSettings settings = SettingsRule.settingsIn(evidence);
    return evidence.inventory().port(port).isEmpty()
        && evidence
            .input(Gathering.Extent.class)
            .filter(look -> look.filter().includesPort(port) && !look.filter().selectsByLink())
            .isPresent()
        && !evidence.inventory().lacksPorts(DeviceFilter.onlyPorts(List.of(port)))
        && !settings.namespaceMode().equals(Optional.of(HostSettings.NamespaceMode.EXCLUSIVE))
        && settings.pciFunctions().stream()
            .filter(each -> each.kind() == PciSettings.Kind.ADAPTER_WITHOUT_DEVICE)
            .noneMatch(each -> PciUse.isHandedOver(each.function()));
  }

  /** Returns the slot of an adapter whose port was active, and which is now under no name there. */
  static Optional<String> emptiedSlot(Link link, Evidence evidence) {
    if (!link.counts().containsKey(GONE) || !hasGone(link.portId(), evidence)) {
      return Optional.empty();
    }
    return link.counts().keySet().stream()
        .filter(name -> name.startsWith(SLOT))
        .map(name -> name.substring(SLOT.length()))
        .filter(
            slot ->
                evidence.inventory().devices().stream()
                    .noneMatch(device -> slotOf(device).equals(Optional.of(slot))))
        .findFirst();
  }

  private static Optional<String> slotOf(RdmaDevice device) {
    return device.pciAddress().map(address -> address.slot().toString());
  }

  private static Link gone(Link link) {
    Map<String, Long> counts = new TreeMap<>(link.counts());
    counts.put(GONE, 1L);
    return Link.of(link.portId(), false, counts, link.flaps(), link.lastFlap().orElse(null));
  }

  private static boolean isAdapter(RdmaPort port, Evidence evidence) {
    return port.role() != PortRole.SOFTWARE
        && evidence.inventory().device(port.id().device()).filter(Inspection::isVirtual).isEmpty();
  }

  private static void add(
      Evidence evidence, Instant now, boolean sameBoot, Map<PortId, Link> links) {
    for (RdmaPort port : evidence.inventory().ports()) {
      if (!port.role().isView() && !port.state().equals(PortState.UNKNOWN)) {
        Link before = links.getOrDefault(port.id(), Link.of(port.id(), false, Map.of(), 0, null));
        links.put(port.id(), next(before, port, evidence, now, sameBoot));
      }
    }
  }

  /** One fall can show in the state and in several counts, so the greatest of them is taken. */
  private static Link next(
      Link before, RdmaPort port, Evidence evidence, Instant now, boolean sameBoot) {
    Map<String, Long> counts = new TreeMap<>(before.counts());
    boolean returned = counts.remove(GONE) != null && isAdapter(port, evidence);
    counts.keySet().removeIf(name -> name.startsWith(SLOT));
    evidence
        .inventory()
        .device(port.id().device())
        .filter(device -> isAdapter(port, evidence))
        .flatMap(LinkHistory::slotOf)
        .ifPresent(slot -> counts.put(SLOT + slot, 1L));
    long flaps = returned || (before.active() && !Inspection.isUp(port)) ? 1 : 0;
    for (Counter counter : falls(port, evidence)) {
      long count = counter.reading().value().orElseThrow().longValue();
      long rise = count - counts.getOrDefault(FALLS, count);
      // All falls since a reset are new, but those of a boot are no flaps.
      flaps = Math.max(flaps, rise < 0 && sameBoot ? count : rise);
      counts.put(FALLS, count);
    }
    for (NetdevSettings netdev : cables(port, evidence)) {
      long count = netdev.carrierChanges().orElseThrow();
      flaps = Math.max(flaps, (count - counts.getOrDefault(netdev.name(), count) + 1) / 2);
      // The next change of a netdev that is down is no fall.
      counts.put(netdev.name(), netdev.isDown() ? count + 1 : count);
    }
    return Link.of(
        port.id(),
        Inspection.isUp(port),
        counts,
        before.flaps() + flaps,
        flaps > 0 ? now : before.lastFlap().orElse(null));
  }

  private static List<Counter> falls(RdmaPort port, Evidence evidence) {
    return evidence.counters().flatMap(counters -> counters.port(port.id())).stream()
        .flatMap(counters -> counters.counters().stream())
        .filter(counter -> counter.info().symptom().equals(Optional.of(Symptom.LINK_DOWN)))
        .filter(counter -> counter.reading().isAvailable())
        .limit(1)
        .toList();
  }

  /** IPoIB loses its carrier for reasons that are not the link's. */
  private static List<NetdevSettings> cables(RdmaPort port, Evidence evidence) {
    List<String> names = new ArrayList<>();
    if (port.bond().isPresent() && port.role().carriesWholeBond()) {
      port.bond().get().members().stream().map(Bond.Member::netdev).forEach(names::add);
    }
    port.netdevs().stream().limit(1).forEach(names::add);
    HostSettings settings = SettingsRule.settingsIn(evidence);
    return names.stream()
        .distinct()
        .flatMap(name -> settings.netdev(name).stream())
        .filter(netdev -> !port.linkLayer().equals(LinkLayer.INFINIBAND))
        .filter(
            netdev -> netdev.portIds().contains(port.id()) && netdev.carrierChanges().isPresent())
        .toList();
  }

  /** One port's part of a history. */
  @AutoValue
  public abstract static class Link {
    Link() {}

    /** Returns a part that was saved. */
    public static Link of(
        PortId port,
        boolean active,
        Map<String, Long> counts,
        long flaps,
        @Nullable Instant lastFlap) {
      return new AutoValue_LinkHistory_Link(
          port, active, ImmutableMap.copyOf(counts), flaps, Optional.ofNullable(lastFlap));
    }

    /** The port. */
    public abstract PortId portId();

    /** Whether it was active when it was last seen. */
    public abstract boolean active();

    /** The totals against which the next check is held. Their names may change. */
    public abstract ImmutableMap<String, Long> counts();

    /** The flaps that are remembered. */
    public abstract long flaps();

    /** The time of the check that noticed the last of them. */
    public abstract Optional<Instant> lastFlap();
  }
}
