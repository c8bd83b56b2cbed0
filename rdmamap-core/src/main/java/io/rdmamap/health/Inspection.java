package io.rdmamap.health;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.Symptom;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.fs.Looks;
import io.rdmamap.internal.rails.RailClues;
import io.rdmamap.internal.settings.ClueReader;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.PortUse.Purpose;
import io.rdmamap.placement.Rails;
import io.rdmamap.settings.PciSettings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What a rule is given: the evidence, and the ports that the policy cares about. */
public final class Inspection {
  static final Probe<RailClues> CLUES =
      Probe.of(
          "PCI bus",
          RailClues.class,
          (host, inventory) ->
              ClueReader.read(
                  () -> host.source(Looks.class).orElse(Looks.APART).at(host.root()),
                  inventory,
                  host::counters,
                  host.source(Supervisor.class).orElse(Supervisor.NONE)));

  private final Evidence evidence;
  private final DeviceFilter scope;
  private final ImmutableList<HealthRule> rules;
  private final ImmutableSet<String> followers;
  private final ImmutableList<InventoryChange> changes;
  private final ImmutableSet<PortId> wereActive;
  private final ImmutableList<RdmaPort> inScope;
  private final Rails rails;
  private final ImmutableList<RdmaPort> links;
  private final ImmutableList<RdmaPort> inUse;

  Inspection(
      Evidence evidence,
      DeviceFilter policyScope,
      Expectation expected,
      ImmutableList<HealthRule> rules) {
    this.rules = rules;
    this.evidence = evidence;
    this.scope = within(evidence, policyScope);
    Optional<Inventory> before = evidence.earlier().map(Evidence::inventory);
    this.changes =
        before.isEmpty()
            ? ImmutableList.of()
            : InventoryChange.between(before.get(), evidence.inventory());
    this.wereActive =
        changes.stream()
            .filter(change -> change.kind() == InventoryChange.Kind.STATE_CHANGED)
            .filter(change -> isUp(change.earlierPort().orElseThrow()))
            .map(change -> change.laterPort().orElseThrow().id())
            .collect(toImmutableSet());
    this.inScope =
        evidence.inventory().ports().stream().filter(scope::includes).collect(toImmutableList());
    this.rails = railsIn(evidence, policyScope, expected);
    this.links = inScope.stream().filter(this::isLink).collect(toImmutableList());
    this.inUse = inScope.stream().filter(this::isInUse).collect(toImmutableList());
    this.followers = followers(devices());
  }

  static Rails railsIn(Evidence evidence, DeviceFilter scope, Expectation expected) {
    return Rails.of(evidence.inventory(), within(evidence, scope), expected, evidence.clues());
  }

  /** The host's own filter names devices too, and hides others from the inventory. */
  private static DeviceFilter within(Evidence evidence, DeviceFilter scope) {
    DeviceFilter hosts =
        evidence.input(Gathering.Extent.class).map(Gathering.Extent::filter).orElse(scope);
    return hosts.equals(scope) ? scope : scope.and(hosts);
  }

  /** Returns the VFs and sub-functions whose physical function is judged too. */
  private static ImmutableSet<String> followers(List<RdmaDevice> devices) {
    Set<PciAddress> parents =
        devices.stream()
            .filter(device -> !isVirtual(device))
            .flatMap(device -> device.pciAddress().stream())
            .collect(toImmutableSet());
    Predicate<PciFunction> hasParent =
        pci -> parents.contains(pci.physicalFunction().orElse(pci.address()));
    return devices.stream()
        .filter(device -> isVirtual(device) && device.pciFunction().filter(hasParent).isPresent())
        .map(RdmaDevice::name)
        .collect(toImmutableSet());
  }

  /** A PF stays the link to judge where a job reaches it through a VF. */
  private boolean isLink(RdmaPort port) {
    Purpose purpose = use(port).purpose();
    return purpose == Purpose.SHARED
        ? !port.role().isView() && port.role() != PortRole.VIRTUAL_FUNCTION
        : purpose != Purpose.INTERNAL;
  }

  private boolean isInUse(RdmaPort port) {
    if (!isLink(port)) {
      return isNamed(port) || (port.role() == PortRole.VIRTUAL_FUNCTION && isUp(port));
    }
    return isUp(port)
        || awaitsManager(port)
        || isNamed(port)
        || wasActive(port.id())
        || wentDown(port.id());
  }

  /** A port that came up and fell again between the two moments shows only in its counter. */
  boolean wentDown(PortId port) {
    return evidence.delta().flatMap((CounterDelta delta) -> delta.port(port)).stream()
        .flatMap(delta -> delta.changes().stream())
        .anyMatch(each -> countsFalls(each.info()) && each.change().hasRisen());
  }

  static boolean countsFalls(CounterInfo counter) {
    return counter.symptom().equals(Optional.of(Symptom.LINK_DOWN));
  }

  public Evidence evidence() {
    return evidence;
  }

  /**
   * Returns the ports to judge: those in the policy's scope that have a link, had one in the
   * interval, or are expected by name. An unused port is not among them, nor is a representor, a
   * plane, an internal port, or a VF that is not active while its PF is in scope.
   */
  public ImmutableList<RdmaPort> ports() {
    return inUse;
  }

  /** Returns the devices of {@link #ports()}. */
  public ImmutableList<RdmaDevice> devices() {
    Set<String> names = inUse.stream().map(port -> port.id().device()).collect(toImmutableSet());
    return evidence.inventory().devices().stream()
        .filter(device -> names.contains(device.name()))
        .collect(toImmutableList());
  }

  /** Returns the rails among the ports in the policy's scope. */
  public Rails rails() {
    return rails;
  }

  /** Returns the ports in scope that stand for a link out of the host, in use or not. */
  ImmutableList<RdmaPort> links() {
    return links;
  }

  /** Returns what the rails make of a port in scope. */
  PortUse use(RdmaPort port) {
    return rails.use(port.id()).orElseThrow();
  }

  /** Returns the GPUs that are this host's own to use. */
  List<PciFunction> gpus() {
    return evidence.settings().pciFunctions().stream()
        .filter(each -> each.kind() == PciSettings.Kind.GPU)
        .map(PciSettings::function)
        .filter(gpu -> !gpu.isHandedOver())
        .toList();
  }

  RdmaDevice deviceOf(PortId port) {
    return evidence.inventory().device(port.device()).orElseThrow();
  }

  boolean isNamed(RdmaPort port) {
    return rails.expectation().ports().contains(port.id());
  }

  /** Returns what it means for the host that a port which is meant to work does not. */
  Severity faultOf(RdmaPort port) {
    boolean needed =
        !(rails.areEnough() || rails.areInDoubt())
            || (needsEveryRail() && use(port).state() == PortUse.State.DEAD);
    boolean fails = isNamed(port) || (rails.isOnRail(port.id()) && needed);
    return fails ? Severity.FAILED : Severity.DEGRADED;
  }

  /** Without a number, an expected rate holds for every rail, and a dead one has none. */
  boolean needsEveryRail() {
    return rails.expectation().rate().isPresent() && rails.expectation().count().isEmpty();
  }

  ImmutableList<RdmaPort> portsInScope() {
    return inScope;
  }

  DeviceFilter scope() {
    return scope;
  }

  /** Returns whether the user has left something out, to which what names no device may belong. */
  boolean isNarrowed() {
    return !scope.equals(DeviceFilter.all());
  }

  ImmutableList<InventoryChange> changes() {
    return changes;
  }

  boolean wasActive(PortId port) {
    return wereActive.contains(port);
  }

  /** Returns the names of the rules that need a counter. */
  List<String> watchersOf(CounterInfo counter) {
    boolean hasHistory = evidence.input(LinkHistory.class).isPresent();
    return rules.stream()
        .filter(rule -> !rule.name().equals(ReadingRules.PAST))
        .filter(rule -> hasHistory || !rule.name().equals(LinkRules.HISTORY))
        .filter(rule -> !rule.counters().select(List.of(counter)).isEmpty())
        .map(HealthRule::name)
        .toList();
  }

  /** One bad cable shows on a PF and on each of its VFs, and should be one finding. */
  boolean repeatsItsParent(PortId port, CounterInfo counter) {
    return counter.countsWholeLink() && followers.contains(port.device());
  }

  /** Containers take VFs and give them back, which starts their counters afresh. */
  boolean comesAndGoes(String device) {
    return followers.contains(device);
  }

  static boolean isVirtual(RdmaDevice device) {
    return device.auxiliaryId().isPresent()
        || device.pciFunction().flatMap(PciFunction::physicalFunction).isPresent();
  }

  static boolean isUp(RdmaPort port) {
    return port.isActive() || port.state().equals(PortState.ACTIVE_DEFER);
  }

  static boolean awaitsManager(RdmaPort port) {
    return (port.state().equals(PortState.INIT) || port.state().equals(PortState.ARMED))
        && (port.physicalState().equals(PhysicalState.LINK_UP)
            || port.physicalState().equals(PhysicalState.UNKNOWN));
  }
}
