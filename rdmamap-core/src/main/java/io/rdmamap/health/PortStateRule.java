package io.rdmamap.health;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PortUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A port is active if it is a rail, is expected, or has been in use. Any other may be spare. */
final class PortStateRule implements HealthRule {
  private static final String NAME = "port-state";
  private static final Set<PortState> NOT_READY =
      Set.of(PortState.NOP, PortState.DOWN, PortState.INIT, PortState.ARMED);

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

  private static Optional<Finding.Builder> judge(RdmaPort port, Inspection inspection) {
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
    }
    PortUse use = inspection.use(port);
    String message;
    String otherwise = "; if it is meant to be unused, declare the rails with --expect-ports";
    if (use.state() == PortUse.State.NOT_GIVEN || !isMeantToWork(use, inspection)) {
      message = "the port is " + state + ", and is not needed here: " + use.reason();
      return Optional.of(
          Finding.builder(NAME, Severity.NOTE, message)
              .advice("if it should be up, expect it by name, and " + advice(port)));
    } else if (inspection.rails().isOnRail(port.id())) {
      message = "the rail is " + state;
    } else {
      message = "the port is " + state + ", and has carried traffic since boot";
      otherwise = "; if it is no longer used, leave it out with --device ^NAME";
    }
    return Optional.of(
        Finding.builder(NAME, inspection.faultOf(port), message).advice(advice(port) + otherwise));
  }

  private static boolean isMeantToWork(PortUse use, Inspection inspection) {
    return inspection.rails().isOnRail(use.portId())
        || use.purpose() == PortUse.Purpose.STORAGE
        || use.purpose() == PortUse.Purpose.MANAGEMENT;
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
