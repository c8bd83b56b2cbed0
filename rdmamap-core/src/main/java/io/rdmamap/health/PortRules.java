package io.rdmamap.health;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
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
import io.rdmamap.placement.Rails;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The rules on whether the ports that a host needs are there, up and usable. */
final class PortRules {
  static final String EXPECTED = "expected-ports";
  private static final String STATE = "port-state";
  private static final String MANAGER = "subnet-manager";
  private static final String USABLE = "port-usable";

  private static final Set<PortState> NOT_READY =
      Set.of(PortState.NOP, PortState.DOWN, PortState.INIT, PortState.ARMED);

  private PortRules() {}

  static List<HealthRule> all() {
    return List.of(
        Rule.of(EXPECTED, PortRules::expectedPorts).reading(Inspection.CLUES),
        Rule.of(STATE, PortRules::portState),
        Rule.of(MANAGER, PortRules::subnetManager),
        Rule.of(USABLE, PortRules::portUsable));
  }

  /** The named ports exist, and so do enough sound rails: the expected number, or else one. */
  private static List<Finding> expectedPorts(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    Expectation expected = inspection.rails().expectation();
    for (PortId id : expected.ports()) {
      Inventory inventory = inspection.evidence().inventory();
      if (inventory.port(id).isEmpty() && inventory.lacks(id, Problem.Aspect.PORTS)) {
        findings.add(
            Finding.builder(
                    EXPECTED, Severity.UNKNOWN, "the port is expected, but could not be read")
                .portId(id)
                .advice(Words.UNREAD_ADVICE)
                .build());
      } else if (inventory.port(id).isEmpty()) {
        findings.add(
            Finding.builder(EXPECTED, Severity.FAILED, "the port is expected, but does not exist")
                .portId(id)
                .value("absent")
                .limit("ACTIVE")
                .advice("check the name, that lspci shows the adapter, and the kernel log")
                .build());
      }
    }
    // With no ports and no expectation, nothing says that this host should have RDMA.
    boolean needsRails =
        expected.count().isPresent()
            || (expected.ports().isEmpty() && !inspection.portsInScope().isEmpty());
    if (needsRails && !inspection.rails().areEnough()) {
      findings.add(tooFew(inspection));
    }
    return findings;
  }

  private static Finding tooFew(Inspection inspection) {
    Rails rails = inspection.rails();
    int wanted = rails.expectation().count().orElse(1);
    OptionalLong rate = rails.expectation().rate();
    boolean unread = rails.areInDoubt();
    String message =
        Words.count(rails.counted(), "sound rail")
            + (rate.isPresent() ? " at " + Words.rate(rate.getAsLong()) + " or more" : "")
            + ", expected at least "
            + wanted
            + (unread ? "; some could not be read" : "")
            + list(
                "rails that fall short",
                rails,
                use -> use.isRail() && use.state() != PortUse.State.SOUND)
            + list(
                "not counted",
                rails,
                use -> !use.isRail() && use.isUsable() && use.purpose() != PortUse.Purpose.SHARED);
    return Finding.builder(EXPECTED, unread ? Severity.UNKNOWN : Severity.FAILED, message)
        .value(Words.count(rails.counted(), "port"))
        .limit(Words.count(wanted, "port"))
        .advice(
            "check the ports that are down or slow, and that lspci shows every adapter;"
                + " rdmamap topology says which ports are rails and why, and --expect-ports can name them")
        .build();
  }

  private static String list(String title, Rails rails, Predicate<PortUse> which) {
    List<PortId> ports = rails.uses().stream().filter(which).map(PortUse::portId).toList();
    return ports.isEmpty() ? "" : "; " + title + ": " + Words.ports(ports);
  }

  /** A port is active if it is a rail, is expected, or has been in use. Any other may be spare. */
  private static List<Finding> portState(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    for (RdmaPort port :
        Sets.union(
            ImmutableSet.copyOf(inspection.links()), ImmutableSet.copyOf(inspection.ports()))) {
      judgeState(port, inspection)
          .ifPresent(
              finding ->
                  findings.add(
                      finding.portId(port.id()).value(Words.state(port)).limit("ACTIVE").build()));
    }
    for (RdmaDevice device : inspection.devices()) {
      if (device.ports().stream()
          .anyMatch(port -> port.linkLayer().equals(LinkLayer.UNSPECIFIED))) {
        findings.add(
            Finding.builder(STATE, Severity.SKIPPED, "EFA says ACTIVE whatever its link does")
                .device(device.name())
                .build());
      }
    }
    return findings;
  }

  private static Optional<Finding.Builder> judgeState(RdmaPort port, Inspection inspection) {
    String state = Words.state(port);
    if (port.state().equals(PortState.UNKNOWN)) {
      return Optional.of(
          Finding.builder(STATE, Severity.UNKNOWN, "the port's state could not be read")
              .advice("look for driver or firmware errors in the kernel log"));
    } else if (port.state().equals(PortState.ACTIVE_DEFER)
        || (port.isActive() && port.physicalState().equals(PhysicalState.LINK_ERROR_RECOVERY))) {
      return Optional.of(
          Finding.builder(STATE, Severity.DEGRADED, "the link is recovering from errors: " + state)
              .advice("reseat or replace the cable and its transceivers"));
    } else if (port.isActive() || Inspection.awaitsManager(port)) {
      return Optional.empty();
    } else if (inspection.mustBeUp(port.id())) {
      String message =
          inspection.wasActive(port.id())
              ? "the link went down: it was active, and is " + state
              : "the port is expected to be active, but is " + state;
      return Optional.of(Finding.builder(STATE, Severity.FAILED, message).advice(advice(port)));
    } else if (!NOT_READY.contains(port.state())) {
      return Optional.of(
          Finding.builder(
                  STATE,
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
          Finding.builder(STATE, Severity.NOTE, message)
              .advice("if it should be up, expect it by name, and " + advice(port)));
    } else if (inspection.rails().isOnRail(port.id())) {
      message = "the rail is " + state;
    } else {
      message = "the port is " + state + ", and has carried traffic since boot";
      otherwise = "; if it is no longer used, leave it out with --device ^NAME";
    }
    return Optional.of(
        Finding.builder(STATE, inspection.faultOf(port), message).advice(advice(port) + otherwise));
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

  /** A link that is up has been configured by a subnet manager. */
  private static List<Finding> subnetManager(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      if (Inspection.awaitsManager(port)) {
        findings.add(
            Finding.builder(
                    MANAGER,
                    inspection.wasActive(port.id()) ? Severity.FAILED : inspection.faultOf(port),
                    "the link is up, but no subnet manager has activated the port: "
                        + Words.state(port))
                .portId(port.id())
                .value(port.state().name())
                .limit("ACTIVE")
                .advice(
                    "check with sminfo that a subnet manager, such as opensm, runs on this fabric")
                .build());
      }
    }
    return findings;
  }

  /** A program can open a rail that is active, and connect from it. */
  private static List<Finding> portUsable(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      PortUse use = inspection.use(port);
      boolean hindered =
          use.state() == State.LINK_LOCAL
              || (use.obstacle().isPresent()
                  && use.state() != State.SOUND
                  && use.state() != State.SLOW);
      if (Inspection.isUp(port) && hindered && (use.isRail() || inspection.isNamed(port))) {
        findings.add(
            describe(port, severity(port, inspection), inspection).portId(port.id()).build());
      }
    }
    if (!inspection.clues().showsDev() && inspection.ports().stream().anyMatch(Inspection::isUp)) {
      findings.add(Finding.skipped(USABLE, "the root has no /dev to look for nodes in"));
    }
    return findings;
  }

  private static Severity severity(RdmaPort port, Inspection inspection) {
    Severity fault = inspection.faultOf(port);
    return switch (inspection.use(port).state()) {
      case UNKNOWN -> Severity.UNKNOWN;
      case NOT_GIVEN -> fault == Severity.FAILED ? fault : Severity.NOTE;
      default -> fault;
    };
  }

  private static Finding.Builder describe(RdmaPort port, Severity severity, Inspection inspection) {
    String netdev = Words.netdev(port);
    RdmaDevice device = inspection.deviceOf(port);
    String node =
        device.charDevices().stream()
            .filter(each -> each.kind() == CharDevice.Kind.UVERBS)
            .map(CharDevice::path)
            .findFirst()
            .orElse("its uverbs node");
    Function<String, Finding.Builder> finding = words -> Finding.builder(USABLE, severity, words);
    return switch (inspection.use(port).obstacle().orElse(PortUse.Obstacle.NO_ADDRESS)) {
      case NO_VERBS ->
          finding
              .apply("the device has no uverbs device, so no program can open it")
              .advice(
                  "modprobe ib_uverbs; if that is loaded, look for the driver's errors in dmesg");
      case NO_NODE ->
          finding
              .apply(node + " is not in this root, so no program here can open the device")
              .advice(
                  "on a host, udevadm trigger --action=add --subsystem-match=infiniband_verbs;"
                      + " for a container, --device "
                      + node);
      case NOT_ACTIVE ->
          finding
              .apply("the port says ACTIVE, but the link of its physical function is down")
              .advice("check the cable and the switch port");
      case NETDEV_DOWN ->
          finding
              .apply("the port says ACTIVE, but " + netdev + " is down and passes nothing")
              .advice("ip link set " + netdev + " up, and check its cable");
      case NO_GID ->
          finding
              .apply("the port has no GID, so nothing can connect from it")
              .advice(
                  "turn RoCE on: devlink dev param set pci/"
                      + Words.address(device)
                      + " name enable_roce value true cmode driverinit, then devlink dev reload");
      case NO_ADDRESS ->
          finding
              .apply(
                  "the port has only link-local or self-assigned addresses, which are not routed")
              .advice("ip addr add ADDRESS/PREFIX dev " + netdev);
    };
  }
}
