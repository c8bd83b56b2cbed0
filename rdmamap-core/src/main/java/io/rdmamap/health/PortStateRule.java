package io.rdmamap.health;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.PortUse.Obstacle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A port that is expected, or was active a moment ago, is active. So is a rail whose like all are.
 * Any other may be unused.
 */
final class PortStateRule implements HealthRule {
  private static final String NAME = "port-state";
  private static final Set<PortState> NOT_READY =
      Set.of(PortState.NOP, PortState.DOWN, PortState.INIT, PortState.ARMED);

  private final boolean forJob;

  /** For a job, dead rails are not taken for spares just because there are many. */
  PortStateRule(boolean forJob) {
    this.forJob = forJob;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    for (RdmaPort port :
        Sets.union(
            ImmutableSet.copyOf(inspection.links()), ImmutableSet.copyOf(inspection.ports()))) {
      judge(port, inspection)
          .ifPresent(
              finding ->
                  findings.add(
                      finding.portId(port.id()).value(Words.state(port)).limit("ACTIVE").build()));
    }
    for (RdmaDevice device : inspection.devices()) {
      if (device.ports().stream()
          .anyMatch(port -> port.linkLayer().equals(LinkLayer.UNSPECIFIED))) {
        findings.add(
            Finding.builder(NAME, Severity.SKIPPED, "EFA says ACTIVE whatever its link does")
                .device(device.name())
                .build());
      }
    }
    return findings;
  }

  private Optional<Finding.Builder> judge(RdmaPort port, Inspection inspection) {
    String state = Words.state(port);
    if (port.state().equals(PortState.UNKNOWN)) {
      return Optional.of(
          Finding.builder(NAME, Severity.UNKNOWN, "the port's state could not be read")
              .advice("look for driver or firmware errors in the kernel log"));
    } else if (port.state().equals(PortState.ACTIVE_DEFER)
        || (port.isActive() && port.physicalState().equals(PhysicalState.LINK_ERROR_RECOVERY))) {
      return Optional.of(
          Finding.builder(NAME, Severity.DEGRADED, "the link is recovering from errors: " + state)
              .advice("reseat or replace the cable and its transceivers"));
    } else if (port.isActive() || Inspection.awaitsManager(port)) {
      return Optional.empty();
    } else if (inspection.mustBeUp(port.id())) {
      String message =
          inspection.wasActive(port.id())
              ? "the link went down: it was active, and is " + state
              : "the port is expected to be active, but is " + state;
      return Optional.of(Finding.builder(NAME, Severity.FAILED, message).advice(advice(port)));
    } else if (!NOT_READY.contains(port.state())) {
      return Optional.of(
          Finding.builder(
                  NAME,
                  Severity.UNKNOWN,
                  "the port is " + state + ", a state that this rule does not know")
              .advice("see what the state means on this kernel, and upgrade rdmamap"));
    } else if (isOddRailOut(port, inspection) && !isBeyondExpectation(inspection)) {
      return Optional.of(
          Finding.builder(
                  NAME,
                  Severity.DEGRADED,
                  "the rail is " + state + ", and does not look like a spare")
              .advice(advice(port) + "; if it is meant to be unused, leave it out of the scope"));
    }
    return Optional.of(
        Finding.builder(NAME, Severity.NOTE, "the port is " + state + ", and is taken to be unused")
            .advice("if it should be up, expect it by name, and " + advice(port)));
  }

  /**
   * Returns whether a rail that is down cannot well be a spare: it is a whole adapter, was not
   * switched off, and most rails, three or more, are active on boards like its own. For a job it is
   * enough that there are four rails, or that none is left.
   */
  private boolean isOddRailOut(RdmaPort port, Inspection inspection) {
    Inventory inventory = inspection.evidence().inventory();
    RdmaDevice own = inventory.device(port.id().device()).orElseThrow();
    List<PortId> rails = inspection.rails().all();
    if (!rails.contains(port.id())
        || inspection.rails().use(port.id()).flatMap(PortUse::obstacle).orElse(null)
            != Obstacle.NOT_ACTIVE
        || (!port.linkLayer().equals(LinkLayer.ETHERNET)
            && port.physicalState().equals(PhysicalState.DISABLED))) {
      return false;
    }
    List<RdmaDevice> alike =
        inspection.rails().usable().stream()
            .flatMap(id -> inventory.device(id.device()).stream())
            .filter(device -> inspection.board(device).equals(inspection.board(own)))
            .toList();
    boolean mostAreUp = alike.size() >= 3 && 2 * alike.size() > rails.size();
    return (mostAreUp || (forJob && (rails.size() >= 4 || inspection.rails().usable().isEmpty())))
        && alike.stream().noneMatch(device -> slot(device).equals(slot(own)));
  }

  /** Whoever says what they expect, and has it, has said that the rest is spare. */
  private static boolean isBeyondExpectation(Inspection inspection) {
    Expectations expected = inspection.expected();
    return expected.activePorts().isPresent()
        ? new PortCount(inspection, expected.activePorts().getAsInt()).isEnough()
        : !expected.ports().isEmpty();
  }

  private static Object slot(RdmaDevice device) {
    return device.pciAddress().<Object>map(PciAddress::slot).orElse(device.name());
  }

  private static String advice(RdmaPort port) {
    if (port.linkLayer().equals(LinkLayer.ETHERNET)) {
      return "check that "
          + Iterables.getFirst(port.netdevs(), "its netdev")
          + " is up and has a carrier";
    }
    return port.physicalState().equals(PhysicalState.DISABLED)
        ? "check who disabled the port (ibportstate)"
        : "check the cable and the switch port";
  }
}
