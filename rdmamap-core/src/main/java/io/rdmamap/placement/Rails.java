package io.rdmamap.placement;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.rails.RailClues;
import io.rdmamap.placement.PortUse.State;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The ports that a job should use, and how each port of the host is doing. Health, placement,
 * labels and metrics all take their answer from here. Three rules decide:
 *
 * <ol>
 *   <li>What the user declared wins: an {@link Expectation}, or a filter that names devices.
 *   <li>Otherwise the rails are the fastest class among the adapters that share a PCIe switch with
 *       a GPU or, if none does, among all. They stay rails when their links are down or slow.
 *   <li>Doubt is not health: a rail that cannot be shown to be spare counts as dead.
 * </ol>
 *
 * <p>{@code RdmaHost.rails()} reads it, and {@link #uses()} gives its reasons. Immutable.
 */
public final class Rails {
  // Judgement applies the rules, and leaves the choice of a class in rule 2 to RailClass.

  private final Inventory inventory;
  private final DeviceFilter filter;
  private final Expectation expectation;
  private final RailClues clues;
  private final ImmutableSortedMap<PortId, PortUse> uses;
  private final Map<PortId, PortId> sharedLinks = new HashMap<>();
  private final Map<PortId, Long> usualRates = new HashMap<>();
  private final ImmutableSortedMap<PciAddress, String> lost;
  private final int counted;
  private final boolean enough;
  private final boolean mayBeEnough;

  /** The rails, by PCI address. */
  private final ImmutableList<Link> links;

  /** Those that can take work. */
  private final ImmutableList<Link> usable;

  private Rails(Inventory inventory, DeviceFilter filter, Expectation expected, RailClues clues) {
    this.inventory = inventory;
    this.filter = filter;
    this.expectation = expected;
    this.clues = clues;
    Predicate<PortId> named = id -> filter.namesDeviceOf(id) || expected.namedRails().contains(id);
    Links found = new Links(inventory.devices(), filter, named, clues);
    Judgement judgement = new Judgement(inventory, filter, expected, clues, found.links);

    Map<PortId, PortUse> all = new HashMap<>();
    found.links.forEach(link -> all.put(link.id(), judgement.use(link)));
    for (Links.Aside other : found.others) {
      all.put(other.port().id(), judgement.use(other.port(), other.purpose(), other.reason()));
      if (other.link() != null) {
        sharedLinks.put(other.port().id(), other.link());
      }
    }
    judgement.rails().forEach(link -> usualRates.put(link.id(), judgement.usualSpeed(link)));
    this.uses = ImmutableSortedMap.copyOf(all);
    this.links = ImmutableList.copyOf(judgement.rails());
    this.usable =
        links.stream()
            .filter(link -> requireNonNull(all.get(link.id())).isUsable())
            .collect(toImmutableList());

    int wanted = expected.count().orElse(1);
    Set<State> counting = judgement.counting();
    this.counted = judgement.count(counting);
    this.mayBeEnough =
        inventory.lacksPorts(filter)
            || judgement.count(Sets.union(counting, EnumSet.of(State.UNKNOWN))) >= wanted;
    this.enough = counted >= wanted;
    this.lost =
        expected.declaresRails() && enough
            ? ImmutableSortedMap.of()
            : ImmutableSortedMap.copyOfSorted(judgement.lost);
  }

  /**
   * Returns the rails as far as these devices alone tell. {@code RdmaHost.rails()} also finds those
   * that were lost, and tells a spare port from one that has been used.
   */
  public static Rails of(Iterable<RdmaDevice> devices) {
    return of(devices, DeviceFilter.all());
  }

  /**
   * As {@link #of(Iterable)}, among the ports that a filter keeps, such as {@code host.filter()}. A
   * device that it names in full is a rail whatever its class, as is any that meets its least rate.
   */
  public static Rails of(Iterable<RdmaDevice> devices, DeviceFilter filter) {
    return of(Inventory.of(devices, List.of()), filter, Expectation.none(), RailClues.NONE);
  }

  /** As {@link #of(Iterable)}, for an inventory that also says what could not be read. */
  public static Rails of(Inventory inventory) {
    return of(inventory, DeviceFilter.all(), Expectation.none(), RailClues.NONE);
  }

  /** For this library's readers: the rails by all that is known of a host. */
  @SuppressWarnings("exports")
  public static Rails of(
      Inventory inventory, DeviceFilter filter, Expectation expected, RailClues clues) {
    return new Rails(inventory, filter, expected, clues);
  }

  /** Returns the rails of the same reading under another declaration. It reads nothing. */
  public Rails expecting(Expectation other) {
    return new Rails(inventory, filter, other, clues);
  }

  /** Returns the rails in order, those that cannot be used included. */
  public ImmutableList<PortId> all() {
    return uses.values().stream()
        .filter(PortUse::isRail)
        .map(PortUse::portId)
        .collect(toImmutableList());
  }

  /** Returns the rails that a job here can use, in order. */
  public ImmutableList<PortId> usable() {
    return usable.stream().map(Link::id).sorted().collect(toImmutableList());
  }

  /** Returns what every port is for, in order. */
  public ImmutableList<PortUse> uses() {
    return uses.values().asList();
  }

  /** Returns what one port is for. */
  public Optional<PortUse> use(PortId port) {
    return Optional.ofNullable(uses.get(port));
  }

  /** Returns whether a port is a rail, or is a VF or PF on the same link as one. */
  public boolean isOnRail(PortId port) {
    return use(sharedLinks.getOrDefault(port, port)).filter(PortUse::isRail).isPresent();
  }

  /**
   * Returns the rails that have no port any more, and so are not in {@link #all()}. The key is the
   * adapter's address or, if that has left the bus, its switch's. The value is the reason.
   */
  public ImmutableSortedMap<PciAddress, String> lost() {
    return lost;
  }

  /** Returns the rate, in bits per second, of the fastest rail of a rail's class. */
  public OptionalLong usualRate(PortId rail) {
    long rate = usualRates.getOrDefault(rail, 0L);
    return rate <= 1 ? OptionalLong.empty() : OptionalLong.of(rate);
  }

  /** Returns how many rails are known to count towards the expected number. */
  public int counted() {
    return counted;
  }

  /** Returns whether the expected number of rails, or else at least one, can be counted on. */
  public boolean areEnough() {
    return enough;
  }

  /** Returns whether it depends on ports that could not be read if there are enough. */
  public boolean areInDoubt() {
    return !enough && mayBeEnough;
  }

  /** Returns what was declared. */
  public Expectation expectation() {
    return expectation;
  }

  /** Returns the devices that were judged, and what could not be read of them. */
  public Inventory inventory() {
    return inventory;
  }

  /**
   * Returns the value of {@code NCCL_IB_HCA} that selects the usable rails among some ports, such
   * as {@link #all()} or one GPU's. Empty if there are none that NCCL's own transport can use: it
   * skips EFA, which takes a plug-in. Also empty if the syntax cannot spell a name, such as {@code
   * a,b}.
   */
  public Optional<String> ncclIbHca(Collection<PortId> among) {
    return spelt(among, link -> link.fabric() != Link.Fabric.EFA, NcclIbHca::format);
  }

  /**
   * Returns the value of {@code UCX_NET_DEVICES} for the usable rails among some ports, if there
   * are any and it can spell their names.
   */
  public Optional<String> ucxNetDevices(Collection<PortId> among) {
    return spelt(among, link -> true, UcxNetDevices::format);
  }

  private Optional<String> spelt(
      Collection<PortId> among, Predicate<Link> served, Function<List<PortId>, String> format) {
    Set<PortId> fit = usable.stream().filter(served).map(Link::id).collect(Collectors.toSet());
    List<PortId> ports = among.stream().filter(fit::contains).toList();
    return !ports.isEmpty() && ports.stream().allMatch(PortList::canSpell)
        ? Optional.of(format.apply(ports))
        : Optional.empty();
  }

  Iterable<PciFunction> adapters() {
    return Iterables.concat(clues.bareAdapters(), clues.otherAdapters());
  }

  ImmutableList<Link> links() {
    return links;
  }

  ImmutableList<Link> usableLinks() {
    return usable;
  }

  @Override
  public String toString() {
    return "Rails" + all();
  }
}
