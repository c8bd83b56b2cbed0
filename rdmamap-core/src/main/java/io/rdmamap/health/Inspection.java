package io.rdmamap.health;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;

/** What a rule is given: the evidence, and the ports that the policy cares about. */
public final class Inspection {
  private final Evidence evidence;
  private final Expectations expected;
  private final ImmutableList<InventoryChange> changes;
  private final ImmutableSet<PortId> wereActive;
  private final ImmutableList<RdmaPort> inScope;
  private final ImmutableList<RdmaPort> inUse;

  Inspection(Evidence evidence, Expectations expected) {
    this.evidence = evidence;
    this.expected = expected;
    this.changes =
        evidence
            .earlier()
            .map(earlier -> InventoryChange.between(earlier.inventory(), evidence.inventory()))
            .orElse(ImmutableList.of());
    this.wereActive =
        changes.stream()
            .filter(change -> change.kind() == InventoryChange.Kind.STATE_CHANGED)
            .filter(change -> isUp(change.earlierPort().orElseThrow()))
            .map(change -> change.laterPort().orElseThrow().id())
            .collect(ImmutableSet.toImmutableSet());
    this.inScope =
        evidence.inventory().ports().stream()
            .filter(port -> expected.scope().includesPort(port.id()))
            .collect(toImmutableList());
    this.inUse = inScope.stream().filter(this::isInUse).collect(toImmutableList());
  }

  private boolean isInUse(RdmaPort port) {
    return isUp(port) || awaitsManager(port) || mustBeUp(port.id()) || wentDown(port.id());
  }

  /** A port that came up and fell again between the two moments shows only in its counter. */
  private boolean wentDown(PortId port) {
    return evidence.delta().flatMap((CounterDelta delta) -> delta.port(port)).stream()
        .flatMap(delta -> delta.changes().stream())
        .anyMatch(each -> each.info().name().equals("link_downed") && each.change().hasRisen());
  }

  /** Returns the evidence. */
  public Evidence evidence() {
    return evidence;
  }

  /**
   * Returns the ports to judge: those in the policy's scope that have a link, had one in the
   * interval, or are expected by name. An unused port is not among them.
   */
  public ImmutableList<RdmaPort> ports() {
    return inUse;
  }

  /** Returns the devices of {@link #ports()}. */
  public ImmutableList<RdmaDevice> devices() {
    return evidence.inventory().devices().stream()
        .filter(device -> device.ports().stream().anyMatch(inUse::contains))
        .collect(toImmutableList());
  }

  ImmutableList<RdmaPort> portsInScope() {
    return inScope;
  }

  Expectations expected() {
    return expected;
  }

  ImmutableList<InventoryChange> changes() {
    return changes;
  }

  boolean wasActive(PortId port) {
    return wereActive.contains(port);
  }

  boolean mustBeUp(PortId port) {
    return expected.ports().contains(port) || wasActive(port);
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
