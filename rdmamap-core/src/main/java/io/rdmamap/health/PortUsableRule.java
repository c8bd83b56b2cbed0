package io.rdmamap.health;

import io.rdmamap.device.CharDevice;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.PortUse.State;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A program can open a rail that is active, and connect from it. */
final class PortUsableRule implements HealthRule {
  private static final String NAME = "port-usable";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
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
      findings.add(Finding.skipped(NAME, "the root has no /dev to look for nodes in"));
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
    RdmaDevice device = inspection.evidence().inventory().device(port.id().device()).orElseThrow();
    String node =
        device.charDevices().stream()
            .filter(each -> each.kind() == CharDevice.Kind.UVERBS)
            .map(CharDevice::path)
            .findFirst()
            .orElse("its uverbs node");
    Function<String, Finding.Builder> finding = words -> Finding.builder(NAME, severity, words);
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
