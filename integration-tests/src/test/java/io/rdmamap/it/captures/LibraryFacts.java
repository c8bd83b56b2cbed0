package io.rdmamap.it.captures;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.List;

/** What the library says of a host. */
final class LibraryFacts {
  private LibraryFacts() {}

  static Facts of(RdmaHost host) {
    Facts all = new Facts();
    CounterSnapshot snapshot = host.counters();
    for (RdmaDevice device : host.devices()) {
      Facts facts =
          all.about(device.name())
              .put("nodeType", device.nodeType().isKnown() ? device.nodeType() : null)
              .put("nodeGuid", device.nodeGuid())
              .put("systemImageGuid", device.systemImageGuid())
              .put("description", device.description())
              .put("firmwareVersion", device.firmwareVersion())
              .put("boardId", device.boardId())
              .put("hcaType", device.hcaType())
              .put("hardwareRevision", device.hardwareRevision())
              .put("pciAddress", device.pciAddress())
              .put("vendorId", device.pciFunction().map(PciFunction::vendorId))
              .put("deviceId", device.pciFunction().map(PciFunction::deviceId))
              .put("numaNode", device.numaNode());
      for (CharDevice node : device.charDevices()) {
        facts.put(node.path(), node.major().orElse(-1) + ":" + node.minor().orElse(-1));
      }
      counters(snapshot.device(device.name()).orElseThrow().hwCounters().counters(), facts);
      for (RdmaPort port : device.ports()) {
        port(port, snapshot.port(port.id()).orElseThrow(), facts.about(port.number()));
      }
    }
    return all;
  }

  private static void port(RdmaPort port, PortCounters counters, Facts facts) {
    facts
        .put("state", port.state().isKnown() ? port.state() : null)
        .put("physicalState", port.physicalState().isKnown() ? port.physicalState() : null)
        .put("linkLayer", port.linkLayer().isKnown() ? port.linkLayer() : null)
        .put("bitsPerSecond", port.rate().map(LinkRate::bitsPerSecond))
        .put("width", port.rate().map(LinkRate::width))
        .put("speed", port.rate().flatMap(LinkRate::speed))
        .put("lid", port.lid())
        .put("smLid", port.smLid())
        .put("lmc", port.lmc())
        .put("capabilityMask", port.capabilityMask())
        .put("rxBytes", counters.traffic().rxBytes().value())
        .put("txBytes", counters.traffic().txBytes().value())
        .put("rxPackets", counters.traffic().rxPackets().value())
        .put("txPackets", counters.traffic().txPackets().value());
    port.gids().forEach(entry -> facts.put("gid " + entry.index(), entry.gid()));
    port.netdevs().forEach(netdev -> facts.about("netdev " + netdev));
    counters(counters.counters(), facts);
  }

  private static void counters(List<Counter> counters, Facts facts) {
    for (Counter counter : counters) {
      facts.put(
          counter.info().group().folder() + "/" + counter.name(),
          counter.reading().value().map(Object::toString).orElse(Facts.UNAVAILABLE));
    }
  }
}
