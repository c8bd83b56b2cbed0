package io.rdmamap.health;

import io.rdmamap.device.CharDevice;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.Problem.Aspect;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.PortUse.Obstacle;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.NetdevSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A program can open an active port that is expected, and connect from it. */
final class PortUsableRule extends SettingsRule {
  private final boolean forJob;

  /** For a job, every rail is expected that this root was given a node for. */
  PortUsableRule(boolean forJob) {
    super("port-usable");
    this.forJob = forJob;
  }

  @Override
  List<Finding> check(Inspection inspection, HostSettings settings) {
    List<RdmaPort> up = inspection.ports().stream().filter(Inspection::isUp).toList();
    Map<RdmaPort, Obstacle> hindered = new LinkedHashMap<>();
    for (RdmaPort port : up) {
      Obstacle obstacle = obstacle(port, inspection, settings);
      if (obstacle != null) {
        hindered.put(port, obstacle);
      }
    }
    List<Finding> findings = new ArrayList<>();
    if (!settings.showsDeviceNodes() && !up.isEmpty()) {
      findings.add(skipped("the root has no /dev to look for nodes in"));
    }
    boolean noneWorks = hindered.size() == up.size() && (forJob || !inspection.isNarrowed());
    boolean tooFew = !hindered.isEmpty() && areTooFew(inspection, hindered);
    Inventory inventory = inspection.evidence().inventory();
    hindered.forEach(
        (port, obstacle) -> {
          PortId id = port.id();
          boolean rail = inspection.rails().all().contains(id);
          Severity severity;
          if (inspection.expected().ports().contains(id) || (rail && tooFew)) {
            severity = Severity.FAILED;
          } else if (noneWorks
              && (settings.showsDeviceNodes() || obstacle == Obstacle.NOT_ACTIVE)) {
            // Link-local GIDs do reach the same link, for a program that is told to use them.
            severity =
                obstacle == Obstacle.NO_ADDRESS && !forJob ? Severity.DEGRADED : Severity.FAILED;
          } else if (forJob
              && rail
              && obstacle != Obstacle.NO_NODE
              && !isWaived(id, obstacle, inspection)) {
            severity = Severity.DEGRADED;
          } else if (rail) {
            severity = Severity.NOTE;
          } else {
            return;
          }
          boolean unread =
              inventory.lacks(id, Aspect.GIDS) || inventory.lacks(id, Aspect.CHAR_DEVICES);
          findings.add(
              describe(
                      port,
                      obstacle,
                      unread && severity.isFault() ? Severity.UNKNOWN : severity,
                      inventory)
                  .portId(id)
                  .build());
        });
    return findings;
  }

  /** Rails see less than this rule: they judge nothing by what all ports lack alike. */
  private static boolean isWaived(PortId port, Obstacle obstacle, Inspection inspection) {
    return obstacle != Obstacle.NOT_ACTIVE && inspection.rails().usable().contains(port);
  }

  private static boolean areTooFew(Inspection inspection, Map<RdmaPort, Obstacle> hindered) {
    OptionalInt wanted = inspection.expected().activePorts();
    List<PortId> usable = inspection.rails().usable();
    long counted = hindered.keySet().stream().filter(port -> usable.contains(port.id())).count();
    return wanted.isPresent()
        && new PortCount(inspection, wanted.getAsInt()).good() - counted < wanted.getAsInt();
  }

  private static @Nullable Obstacle obstacle(
      RdmaPort port, Inspection inspection, HostSettings settings) {
    if (port.role() == PortRole.UPLINK
        || port.role().isView()
        || port.role() == PortRole.INTERNAL) {
      return null;
    }
    RdmaDevice device = inspection.evidence().inventory().device(port.id().device()).orElseThrow();
    Optional<CharDevice> verbs = verbs(device);
    Obstacle known = inspection.rails().use(port.id()).flatMap(PortUse::obstacle).orElse(null);
    if (known != null && known != Obstacle.NOT_ACTIVE) {
      return known;
    } else if (settings.showsDeviceNodes() && verbs.filter(CharDevice::isPresent).isEmpty()) {
      return verbs.isEmpty() ? Obstacle.NO_VERBS : Obstacle.NO_NODE;
    } else if (port.linkLayer().equals(LinkLayer.INFINIBAND)) {
      return null; // Its verbs work with IPoIB down.
    } else if (ownNetdev(port, settings).filter(NetdevSettings::isDown).isPresent()) {
      return Obstacle.NOT_ACTIVE;
    }
    boolean roce =
        port.linkLayer().equals(LinkLayer.ETHERNET) && !device.nodeType().equals(NodeType.RNIC);
    return roce
            && !port.gids().isEmpty()
            && port.gids().stream().allMatch(entry -> entry.gid().isLinkLocal())
        ? Obstacle.NO_ADDRESS
        : null;
  }

  private static Optional<NetdevSettings> ownNetdev(RdmaPort port, HostSettings settings) {
    return settings.netdevsOf(port).stream()
        .findFirst()
        .filter(netdev -> netdev.name().equals(port.netdevs().get(0)));
  }

  private static Optional<CharDevice> verbs(RdmaDevice device) {
    return device.charDevices().stream()
        .filter(n -> n.kind() == CharDevice.Kind.UVERBS)
        .findFirst();
  }

  private Finding.Builder describe(
      RdmaPort port, Obstacle obstacle, Severity severity, Inventory inventory) {
    String netdev = Words.netdev(port);
    RdmaDevice device = inventory.device(port.id().device()).orElseThrow();
    String node = verbs(device).map(CharDevice::path).orElse("its uverbs node");
    return switch (obstacle) {
      case NO_VERBS ->
          finding(severity, "the device has no uverbs device, so no program can open it")
              .advice(
                  "modprobe ib_uverbs; if that is loaded, look for the driver's errors in dmesg");
      case NO_NODE ->
          finding(severity, node + " is not in this root, so no program here can open the device")
              .advice(
                  "on a host, udevadm trigger --action=add --subsystem-match=infiniband_verbs;"
                      + " for a container, --device "
                      + node);
      case NOT_ACTIVE ->
          finding(severity, "the port says ACTIVE, but " + netdev + " is down and passes nothing")
              .advice("ip link set " + netdev + " up, and check its cable");
      case NO_GID ->
          finding(severity, "the port has no GID, so nothing can connect from it")
              .advice(
                  "turn RoCE on: devlink dev param set pci/"
                      + Words.address(device)
                      + " name enable_roce value true cmode driverinit, then devlink dev reload");
      case NO_ADDRESS ->
          finding(
                  severity,
                  "the port has only link-local GIDs, which are not routed and which NCCL passes over")
              .advice("ip addr add ADDRESS/PREFIX dev " + netdev);
    };
  }
}
