package io.rdmamap.micrometer;

import static io.rdmamap.micrometer.Metric.BYTES;
import static io.rdmamap.micrometer.Metric.PACKETS;
import static io.rdmamap.micrometer.Metric.counter;
import static io.rdmamap.micrometer.Metric.gauge;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Traffic;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Turns what sysfs says of devices and ports into series. Thread-safe. */
final class PortMetrics {
  static final String[] PORT = {"device", "port"};

  private static final Metric DEVICE_INFO =
      gauge(
          "rdma.device.info",
          null,
          "What the device is. Always 1.",
          "device",
          "driver",
          "firmware.version",
          "board.id",
          "hca.type",
          "node.guid",
          "pci.address");
  private static final Metric NODE_EXPORTER_INFO =
      gauge(
          NodeExporterNames.meterName("info"),
          null,
          "What the device is. Always 1.",
          "device",
          "firmware.version",
          "board.id",
          "hca.type");
  private static final Metric PORT_INFO =
      gauge("rdma.port.info", null, "What the port is. Always 1.", "device", "port", "link.layer");
  private static final Metric ROLE_INFO =
      gauge(
          "rdma.port.role.info",
          null,
          "What the port stands for, such as physical, bond or representor. Always 1.",
          "device",
          "port",
          "role");
  private static final Metric CAPACITY =
      gauge(
          "rdma.port.capacity",
          "bytes_per_second",
          "What the port can carry in each direction: for a bond, the members in use.",
          PORT);
  private static final Metric NETDEV_INFO =
      gauge(
          "rdma.port.netdev.info",
          null,
          "A physical netdev beneath the port. Always 1.",
          "device",
          "port",
          "netdev");
  private static final Metric RX_BYTES =
      counter("rdma.port.rx.bytes", BYTES, "Bytes received, on any driver that counts them.", PORT);
  private static final Metric TX_BYTES =
      counter("rdma.port.tx.bytes", BYTES, "Bytes sent, on any driver that counts them.", PORT);
  private static final Metric RX_PACKETS =
      counter("rdma.port.rx.packets", PACKETS, "Packets received.", PORT);
  private static final Metric TX_PACKETS =
      counter("rdma.port.tx.packets", PACKETS, "Packets sent.", PORT);
  private static final Metric UNAVAILABLE =
      gauge(
          "rdma.port.unavailable.counters",
          "counters",
          "Counters that the port lists but that gave no number, such as N/A (no PMA).",
          PORT);
  private static final Metric SATURATED =
      gauge(
          "rdma.port.saturated",
          null,
          "1 for each counter that is stuck at its ceiling, so that its rate reads 0.",
          "device",
          "port",
          "counter");

  private final boolean nodeExporterNames;
  private final CounterMetrics counters;
  private final Metric state;
  private final Metric physicalState;
  private final Metric rate;

  PortMetrics(boolean nodeExporterNames) {
    this.nodeExporterNames = nodeExporterNames;
    this.counters = new CounterMetrics(nodeExporterNames);
    state =
        gauge(
            name("state", "state_id"),
            null,
            "The port's state: 1 down, 2 init, 3 armed, 4 active, 5 active and recovering.",
            PORT);
    physicalState =
        gauge(
            name("physical.state", "physical_state_id"),
            null,
            "The link's state: 1 sleep, 2 polling, 3 disabled, 4 training, 5 up, 6 recovering, 7 test.",
            PORT);
    rate =
        gauge(
            name("rate", "rate"),
            "bytes_per_second",
            "The link's rate in each direction. A port that is down may report one too.",
            PORT);
  }

  private String name(String ours, String theirs) {
    return nodeExporterNames ? NodeExporterNames.meterName(theirs) : "rdma.port." + ours;
  }

  /** Adds the devices' counters, less those that a sum over the series would count twice. */
  void addCounters(List<DeviceCounters> devices, Readout readout) {
    Set<PciAddress> functions =
        devices.stream()
            .flatMap(device -> device.identity().pciAddress().stream())
            .collect(Collectors.toSet());
    Set<Object> linkCounters = new HashSet<>();
    // A link's counters go to its PF or, where that is not read, to the first of its VFs.
    for (DeviceCounters device :
        ImmutableList.sortedCopyOf(Comparator.comparing(PortMetrics::isVirtual), devices)) {
      RdmaDevice identity = device.identity();
      readout.own(device.name(), identity);
      boolean hasPf =
          identity
              .pciFunction()
              .flatMap(PciFunction::physicalFunction)
              .filter(functions::contains)
              .isPresent();
      Optional<PciAddress> link =
          identity.pciFunction().flatMap(PciFunction::physicalFunction).or(identity::pciAddress);
      for (Counter counter : device.hwCounters().counters()) {
        counters.addOfDevice(counter, device.name(), readout);
      }
      for (PortCounters port : device.ports()) {
        int number = port.role() == PortRole.UPLINK ? 1 : port.id().number();
        Predicate<Counter> isRepeat =
            counter ->
                link.isPresent()
                    && counter.info().countsWholeLink()
                    && counter.reading().isAvailable()
                    && !linkCounters.add(List.of(link, number, counter.info().toString()))
                    && port.role() == PortRole.VIRTUAL_FUNCTION;
        addCounters(
            port, port.role().isView() || (port.countedByParent() && hasPf), isRepeat, readout);
      }
    }
  }

  private static boolean isVirtual(DeviceCounters device) {
    return device.ports().stream().anyMatch(port -> port.role() == PortRole.VIRTUAL_FUNCTION);
  }

  private void addCounters(
      PortCounters port, boolean repeats, Predicate<Counter> isRepeat, Readout readout) {
    List<String> tags = tags(port.id());
    port.state().code().ifPresent(code -> readout.put(state, tags, code));
    port.physicalState().code().ifPresent(code -> readout.put(physicalState, tags, code));
    port.rate().ifPresent(link -> readout.put(rate, tags, link.bitsPerSecond() / 8.0));
    if (repeats) {
      // A sum over the series would count the link once more for each such port.
      port.group(CounterGroup.HARDWARE)
          .counters()
          .forEach(own -> counters.addOfPort(own, tags, readout));
      return;
    }
    port.capacity().ifPresent(bits -> readout.put(CAPACITY, tags, bits / 8.0));
    Traffic<Reading> traffic = port.traffic();
    readout.put(RX_BYTES, tags, traffic.rxBytes());
    readout.put(TX_BYTES, tags, traffic.txBytes());
    readout.put(RX_PACKETS, tags, traffic.rxPackets());
    readout.put(TX_PACKETS, tags, traffic.txPackets());
    int unavailable = 0;
    for (CounterSet set : port.groups()) {
      for (Counter counter : set.counters()) {
        if (isRepeat.test(counter)) {
          continue;
        }
        counters.addOfPort(counter, tags, readout);
        unavailable += counter.reading().isAvailable() ? 0 : 1;
        if (counter.reading().isSaturated()) {
          readout.put(SATURATED, tags(port.id(), counter.info()), 1);
        }
      }
    }
    readout.put(UNAVAILABLE, tags, unavailable);
  }

  void addDescription(RdmaDevice device, Readout readout) {
    if (nodeExporterNames) {
      readout.put(
          NODE_EXPORTER_INFO,
          List.of(
              device.name(),
              device.firmwareVersion().orElse(""),
              device.boardId().orElse(""),
              device.hcaType().orElse("")),
          1);
    }
    readout.put(
        DEVICE_INFO,
        List.of(
            device.name(),
            text(device.driver()),
            text(device.firmwareVersion()),
            text(device.boardId()),
            text(device.hcaType()),
            text(device.nodeGuid()),
            text(device.pciAddress())),
        1);
  }

  void addDescription(RdmaPort port, List<String> physicalNetdevs, Readout readout) {
    readout.put(PORT_INFO, tags(port.id(), port.linkLayer()), 1);
    readout.put(ROLE_INFO, tags(port.id(), Ascii.toLowerCase(port.role().name())), 1);
    physicalNetdevs.forEach(netdev -> readout.put(NETDEV_INFO, tags(port.id(), netdev), 1));
  }

  /** Several monitoring systems refuse an empty tag value. */
  private static String text(Optional<?> value) {
    return value.map(Object::toString).filter(text -> !text.isEmpty()).orElse("unknown");
  }

  private static List<String> tags(PortId port) {
    return List.of(port.device(), Integer.toString(port.number()));
  }

  private static List<String> tags(PortId port, Object third) {
    return List.of(port.device(), Integer.toString(port.number()), third.toString());
  }
}
