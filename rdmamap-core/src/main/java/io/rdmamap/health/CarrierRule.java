package io.rdmamap.health;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.settings.NetdevReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** No Ethernet link fell and came back in the interval. Few RoCE drivers count that themselves. */
final class CarrierRule implements HealthRule {
  private static final String NAME = "carrier-flap";
  private static final Probe<Changes> CHANGES =
      Probe.of("carriers", Changes.class, CarrierRule::read).onlyOverAnInterval();

  private record Changes(ImmutableMap<PortId, Long> byPort) {}

  private static Changes read(RdmaHost host, Inventory inventory) {
    List<RdmaPort> ports =
        inventory.ports().stream()
            .filter(port -> isEthernet(port) && host.filter().includesPort(port.id()))
            .toList();
    return new Changes(NetdevReader.carrierChanges(host.root(), ports));
  }

  /** IPoIB loses its carrier for reasons that are not the link's. */
  private static boolean isEthernet(RdmaPort port) {
    return port.linkLayer().equals(LinkLayer.ETHERNET) && !port.role().isView();
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Probe<?>> probes() {
    return List.of(CHANGES);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Evidence later = inspection.evidence();
    Evidence earlier = later.earlier().orElse(null);
    if (earlier == null) {
      return List.of(Finding.skipped(NAME, Words.NEEDS_INTERVAL));
    }
    List<Finding> findings = new ArrayList<>();
    List<PortId> without = new ArrayList<>();
    for (RdmaPort port : inspection.ports()) {
      // The rules on its state and on its driver's counter have said so already.
      if (!isEthernet(port)
          || !Inspection.isUp(port)
          || inspection.comesAndGoes(port.id().device())
          || inspection.wentDown(port.id())) {
        continue;
      }
      Optional<Long> before = count(earlier, port);
      Optional<Long> after = count(later, port);
      if (before.isEmpty() || after.isEmpty()) {
        without.add(port.id());
      } else if (after.get() - before.get() >= 2) {
        findings.add(flapped(port, (after.get() - before.get()) / 2));
      }
    }
    if (!without.isEmpty()) {
      findings.add(Finding.skipped(NAME, Words.noCounterOn(without)));
    }
    return findings;
  }

  /** A count is of the port's netdev, which may have been another one earlier. */
  private static Optional<Long> count(Evidence moment, RdmaPort port) {
    return moment
        .inventory()
        .port(port.id())
        .filter(then -> Words.netdev(then).equals(Words.netdev(port)))
        .flatMap(then -> moment.input(Changes.class))
        .map(changes -> changes.byPort().get(port.id()));
  }

  private static Finding flapped(RdmaPort port, long falls) {
    return Finding.builder(
            NAME,
            Severity.FAILED,
            Words.netdev(port)
                + " lost its carrier "
                + Words.count(falls, "time")
                + " in the interval")
        .portId(port.id())
        .value(Long.toString(falls))
        .limit("0")
        .advice(
            "unless its settings were changed just then, check the switch's log for this port,"
                + " and reseat or replace the cable")
        .build();
  }
}
