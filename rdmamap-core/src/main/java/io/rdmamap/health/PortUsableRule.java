package io.rdmamap.health;

import com.google.common.collect.Sets;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.NodeType;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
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
import java.util.Set;
import java.util.stream.Collectors;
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
    if (hindered.isEmpty()) {
      return findings;
    }
    Inventory inventory = inspection.evidence().inventory();
    boolean allSeen =
        !inventory.lacksPorts(inspection.expected().scope())
            && inspection.portsInScope().stream()
                .noneMatch(port -> port.state().equals(PortState.UNKNOWN));
    boolean noneWorks =
        allSeen && hindered.size() == up.size() && (forJob || !inspection.isNarrowed());
    Set<PortId> rails = Set.copyOf(inspection.rails().all());
    // Rails are not judged by what all ports lack alike, so some of these pass for usable there.
    Set<PortId> passing =
        Sets.intersection(
            hindered.keySet().stream().map(RdmaPort::id).collect(Collectors.toSet()),
            Set.copyOf(inspection.rails().usable()));
    boolean tooFew = areTooFew(inspection, passing.size());
    hindered.forEach(
        (port, obstacle) -> {
          PortId id = port.id();
          boolean rail = rails.contains(id);
          boolean down = obstacle == Obstacle.NOT_ACTIVE;
          Severity severity = Severity.NOTE;
          if (inspection.expected().ports().contains(id) || (rail && tooFew)) {
            severity = Severity.FAILED;
          } else if (noneWorks && (down || settings.showsDeviceNodes())) {
            // Link-local GIDs do reach the same link, for a program that is told to use them.
            boolean reachable = obstacle == Obstacle.NO_ADDRESS && !forJob;
            severity = reachable ? Severity.DEGRADED : Severity.FAILED;
          } else if (!rail) {
            return;
          } else if (forJob && obstacle != Obstacle.NO_NODE && (down || !passing.contains(id))) {
            severity = Severity.DEGRADED;
          }
          if (severity.isFault()
              && (inventory.lacks(id, Aspect.GIDS) || inventory.lacks(id, Aspect.CHAR_DEVICES))) {
            severity = Severity.UNKNOWN;
          }
          findings.add(describe(port, obstacle, severity, inventory).portId(id).build());
        });
    return findings;
  }

  private static boolean areTooFew(Inspection inspection, int wronglyCounted) {
    OptionalInt wanted = inspection.expected().activePorts();
    if (wanted.isEmpty()) {
      return false;
    }
    PortCount count = new PortCount(inspection, wanted.getAsInt());
    return wronglyCounted == 0
        ? !count.mayBeEnough()
        : count.good() - wronglyCounted < wanted.getAsInt();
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
                  "the port has only link-local or self-assigned addresses, which are not routed")
              .advice("ip addr add ADDRESS/PREFIX dev " + netdev);
    };
  }
}
