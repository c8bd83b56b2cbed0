package io.rdmamap.health;

import static io.rdmamap.health.Severity.DEGRADED;
import static io.rdmamap.health.Severity.FAILED;
import static io.rdmamap.health.Severity.NOTE;
import static io.rdmamap.health.Severity.SKIPPED;
import static io.rdmamap.health.Severity.UNKNOWN;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.health.Words;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.PortUse.State;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/** The rules on whether the ports that a host needs are there, up and usable. */
final class PortRules extends Check {
  static final String EXPECTED = "expected-ports";

  private static final Set<PortState> NOT_READY =
      Set.of(PortState.NOP, PortState.DOWN, PortState.INIT, PortState.ARMED);

  PortRules(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  /** The named ports exist, and so do enough sound rails: the expected number, or else one. */
  void expectedPorts() {
    Expectation expected = rails.expectation();
    Inventory inventory = evidence.inventory();
    for (PortId id : expected.ports()) {
      if (inventory.port(id).isEmpty() && inventory.lacks(id, Problem.Aspect.PORTS)) {
        report(id, UNKNOWN, "the port is expected, but could not be read")
            .advice(Words.UNREAD_ADVICE);
      } else if (inventory.port(id).isEmpty()) {
        report(id, FAILED, "the port is expected, but does not exist")
            .measured("absent", "ACTIVE")
            .advice("check the name, that lspci shows the adapter, and the kernel log");
      }
    }
    // With no ports and no expectation, nothing says that this host should have RDMA.
    boolean needsRails =
        expected.count().isPresent()
            || (expected.ports().isEmpty() && !inspection.portsInScope().isEmpty());
    if (needsRails && !rails.areEnough()) {
      reportTooFew(expected.count().orElse(1), expected.rate());
    }
  }

  private void reportTooFew(int wanted, OptionalLong rate) {
    boolean unread = rails.areInDoubt();
    Predicate<PortUse> notCounted =
        use -> !use.isRail() && use.isUsable() && use.purpose() != PortUse.Purpose.SHARED;
    String message =
        Words.count(rails.counted(), "sound rail")
            + (rate.isPresent() ? " at " + Words.rate(rate.getAsLong()) + " or more" : "")
            + ", expected at least "
            + wanted
            + (unread ? "; some could not be read" : "")
            + list("rails that fall short", use -> use.isRail() && use.state() != State.SOUND)
            + list("not counted", notCounted);
    report(unread ? UNKNOWN : FAILED, message)
        .measured(Words.count(rails.counted(), "port"), Words.count(wanted, "port"))
        .advice(
            "check the ports that are down or slow, and that lspci shows every adapter;"
                + " rdmamap topology says which ports are rails and why, and --expect-ports can name them");
  }

  private String list(String title, Predicate<PortUse> which) {
    List<PortId> ports = rails.uses().stream().filter(which).map(PortUse::portId).toList();
    return ports.isEmpty() ? "" : "; " + title + ": " + Words.some(ports);
  }

  /** A port is active if it is a rail, is expected, or has been in use. Any other may be spare. */
  void portState() {
    ImmutableSet.copyOf(Iterables.concat(inspection.links(), inspection.ports()))
        .forEach(this::judgeState);
    for (RdmaDevice device : inspection.devices()) {
      if (device.ports().stream()
          .map(RdmaPort::linkLayer)
          .anyMatch(LinkLayer.UNSPECIFIED::equals)) {
        report(SKIPPED, "EFA says ACTIVE whatever its link does").device(device.name());
      }
    }
  }

  private void judgeState(RdmaPort port) {
    String state = Words.state(port);
    if (port.state().equals(PortState.UNKNOWN)) {
      reportState(port, UNKNOWN, "the port's state could not be read")
          .advice("look for driver or firmware errors in the kernel log");
    } else if (port.state().equals(PortState.ACTIVE_DEFER)
        || (port.isActive() && port.physicalState().equals(PhysicalState.LINK_ERROR_RECOVERY))) {
      reportState(port, DEGRADED, "the link is recovering from errors: " + state)
          .advice("reseat or replace the cable and its transceivers");
    } else if (!port.isActive() && !Inspection.awaitsManager(port)) {
      judgeDown(
          port,
          state
              + cablesOf(port).stream()
                  .flatMap(cable -> reasonOf(cable).stream())
                  .collect(joining()));
    } else if (port.bond().isEmpty() && port.isActive()) {
      cablesOf(port).stream()
          .flatMap(cable -> reasonOf(cable).stream())
          .forEach(
              reason ->
                  reportState(port, DEGRADED, "the port says ACTIVE, but has no link" + reason)
                      .advice(advice(port)));
    }
  }

  private void judgeDown(RdmaPort port, String state) {
    PortUse use = inspection.use(port);
    String advice = advice(port);
    if (inspection.wasActive(port.id())) {
      reportState(port, FAILED, "the link went down: it was active, and is " + state)
          .advice(advice);
    } else if (inspection.isNamed(port)) {
      reportState(port, FAILED, "the port is expected to be active, but is " + state)
          .advice(advice);
    } else if (!NOT_READY.contains(port.state())) {
      reportState(port, UNKNOWN, "the port is " + state + ", a state that this rule does not know")
          .advice("see what the state means on this kernel, and upgrade rdmamap");
    } else if (use.state() == State.NOT_GIVEN || !isMeantToWork(use)) {
      reportState(port, NOTE, "the port is " + state + ", and is not needed here: " + use.reason())
          .advice("if it should be up, expect it by name, and " + advice);
    } else if (rails.isOnRail(port.id())) {
      reportState(port, inspection.faultOf(port), "the rail is " + state)
          .advice(advice + "; if it is meant to be unused, declare the rails with --expect-ports");
    } else {
      String message = "the port is " + state + ", and has carried traffic since boot";
      reportState(port, inspection.faultOf(port), message)
          .advice(advice + "; if it is no longer used, leave it out with --device ^NAME");
    }
  }

  private Finding.Builder reportState(RdmaPort port, Severity severity, String message) {
    return report(port.id(), severity, message).measured(Words.state(port), "ACTIVE");
  }

  private boolean isMeantToWork(PortUse use) {
    return rails.isOnRail(use.portId())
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

  /** A link that is up has been configured by a subnet manager. */
  void subnetManager() {
    for (RdmaPort port : Iterables.filter(inspection.ports(), Inspection::awaitsManager)) {
      Severity severity = inspection.wasActive(port.id()) ? FAILED : inspection.faultOf(port);
      String message = "the link is up, but no subnet manager has activated the port: ";
      report(port.id(), severity, message + Words.state(port))
          .measured(port.state().name(), "ACTIVE")
          .advice("check with sminfo that a subnet manager, such as opensm, runs on this fabric");
    }
  }

  /** A program can open a rail that is active, and connect from it. */
  void portUsable() {
    for (RdmaPort port : inspection.ports()) {
      PortUse use = inspection.use(port);
      boolean hindered =
          use.state() == State.LINK_LOCAL
              || (use.obstacle().isPresent()
                  && use.state() != State.SOUND
                  && use.state() != State.SLOW);
      if (Inspection.isUp(port) && hindered && (use.isRail() || inspection.isNamed(port))) {
        reportObstacle(port, use.obstacle().orElse(PortUse.Obstacle.NO_ADDRESS));
      }
    }
    if (!evidence.clues().showsDev() && inspection.ports().stream().anyMatch(Inspection::isUp)) {
      skip("the root has no /dev to look for nodes in");
    }
  }

  private void reportObstacle(RdmaPort port, PortUse.Obstacle obstacle) {
    Severity fault = inspection.faultOf(port);
    Severity severity =
        switch (inspection.use(port).state()) {
          case UNKNOWN -> UNKNOWN;
          case NOT_GIVEN -> fault == FAILED ? fault : NOTE;
          default -> fault;
        };
    String netdev = Words.netdev(port);
    RdmaDevice device = inspection.deviceOf(port.id());
    String node =
        device.charDevices().stream()
            .filter(each -> each.kind() == CharDevice.Kind.UVERBS)
            .map(CharDevice::path)
            .findFirst()
            .orElse("its uverbs node");
    String message =
        switch (obstacle) {
          case NO_VERBS -> "the device has no uverbs device, so no program can open it";
          case NO_NODE -> node + " is not in this root, so no program here can open the device";
          case NOT_ACTIVE -> "the port says ACTIVE, but the link of its physical function is down";
          case NETDEV_DOWN -> "the port says ACTIVE, but " + netdev + " is down and passes nothing";
          case NO_GID -> "the port has no GID, so nothing can connect from it";
          case NO_ADDRESS ->
              "the port has only link-local or self-assigned addresses, which are not routed";
        };
    String advice =
        switch (obstacle) {
          case NO_VERBS ->
              "modprobe ib_uverbs; if that is loaded, look for the driver's errors in dmesg";
          case NO_NODE ->
              "on a host, udevadm trigger --action=add --subsystem-match=infiniband_verbs;"
                  + " for a container, --device "
                  + node;
          case NOT_ACTIVE -> "check the cable and the switch port";
          case NETDEV_DOWN -> "ip link set " + netdev + " up, and check its cable";
          case NO_GID ->
              "turn RoCE on: devlink dev param set pci/"
                  + Words.address(device)
                  + " name enable_roce value true cmode driverinit, then devlink dev reload";
          case NO_ADDRESS -> "ip addr add ADDRESS/PREFIX dev " + netdev;
        };
    report(port.id(), severity, message).advice(advice);
  }
}
