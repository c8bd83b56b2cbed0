package io.rdmamap.json.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.DeviceIdentity;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortRole;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A snapshot of counters. */
public final class CountersJson {
  private CountersJson() {}

  /** Returns the snapshot with what rates need: when it was taken, and of which registrations. */
  public static ObjectNode timed(CounterSnapshot snapshot) {
    Object clock = Hidden.get(CounterSnapshot.class, snapshot, "clock");
    Optional<String> boot = Clocks.name(clock);
    ObjectNode json = of(snapshot);
    if (boot.isEmpty()) {
      return json;
    }
    ObjectNode taken =
        json.putObject("taken")
            .put("boot", boot.get())
            .put(
                "nanos",
                Clocks.written(clock, Hidden.get(CounterSnapshot.class, snapshot, "nanos")))
            .put("origin", Hidden.get(CounterSnapshot.class, snapshot, "origin").toString());
    ObjectNode devices = taken.putObject("devices");
    for (DeviceCounters device : snapshot.devices()) {
      Object registration = Hidden.call(DeviceCounters.class, device, "registration");
      devices
          .putObject(device.name())
          .put("nanos", Clocks.written(clock, Hidden.get(DeviceCounters.class, device, "nanos")))
          .put("registration", Objects.toString(registration, null));
    }
    return json;
  }

  /** Returns the values alone. */
  public static ObjectNode of(CounterSnapshot snapshot) {
    ArrayNode ports = Json.object().arrayNode();
    for (DeviceCounters device : snapshot.devices()) {
      device.ports().forEach(port -> ports.add(port(port, device.identity())));
    }
    return Json.object(
        "ports", ports,
        "devices", Json.array(snapshot.devices(), CountersJson::device),
        "problems", Json.problems(snapshot.problems()));
  }

  static CounterSnapshot read(Field json) {
    ListMultimap<String, Field> ports = LinkedListMultimap.create();
    for (Field port : json.get("ports").required().list(port -> port)) {
      ports.put(port.get("device").text(), port);
    }
    Field taken = json.get("taken");
    Object clock = Clocks.read(taken.get("boot"));
    List<DeviceCounters> devices =
        json.get("devices")
            .required()
            .list(
                device ->
                    readDevice(device, ports.removeAll(device.get("device").text()), taken, clock));
    for (Field port : ports.values()) {
      throw port.refusal("its device is not among the devices");
    }
    CounterSnapshot snapshot =
        CounterSnapshot.of(
            devices,
            Json.readProblems(json),
            taken.isPresent() ? Clocks.nanos(clock, taken.get("nanos")) : 0,
            taken.get("origin").optional(Field::text).orElse(""));
    return (CounterSnapshot)
        requireNonNull(Hidden.call(CounterSnapshot.class, snapshot, "onClock", clock));
  }

  private static ObjectNode device(DeviceCounters device) {
    DeviceIdentity identity = device.identity();
    var sets = new CounterSetsJson(List.of(device.hwCounters()), identity);
    return Json.merge(
        Json.object(
            "device", identity.name(),
            "nodeGuid", identity.nodeGuid(),
            "systemImageGuid", identity.systemImageGuid(),
            "driver", identity.driver(),
            "pciAddress", identity.pciAddress(),
            "physicalFunction", identity.physicalFunction(),
            "hwCounters", sets.values(device.hwCounters())),
        sets.notes());
  }

  private static DeviceCounters readDevice(
      Field json, List<Field> ports, Field snapshotTaken, Object clock) {
    DeviceIdentity identity =
        DeviceIdentity.builder(json.get("device").text())
            .nodeGuid(json.get("nodeGuid").textOrNull(Guid::parse))
            .systemImageGuid(json.get("systemImageGuid").textOrNull(Guid::parse))
            .driver(json.get("driver").textOrNull())
            .pciAddress(json.get("pciAddress").textOrNull(PciAddress::parse))
            .physicalFunction(json.get("physicalFunction").textOrNull(PciAddress::parse))
            .build();
    Field taken = snapshotTaken.get("devices").get(identity.name());
    return DeviceCounters.of(
        identity,
        CounterSetsJson.read(json, CounterGroup.HARDWARE, identity),
        ports.stream().map(port -> port.as(each -> readPort(each, identity))).toList(),
        snapshotTaken.isPresent() ? Clocks.nanos(clock, taken.get("nanos")) : 0,
        taken.get("registration").textOrNull());
  }

  private static ObjectNode port(PortCounters port, DeviceIdentity device) {
    var sets = new CounterSetsJson(port.groups(), device);
    ObjectNode json =
        Json.merge(
            Json.object("device", port.id().device(), "port", port.id().number()),
            LinkJson.states(port.state(), port.physicalState()),
            LinkJson.rate(port.rate()),
            Json.object(
                "role",
                port.role(),
                "countedByParent",
                port.countedByParent(),
                "capacity",
                port.capacity()),
            sets.valuesOf(port));
    json.set("traffic", TrafficNames.json(port.traffic(), Json::value));
    return json.setAll(sets.notes());
  }

  private static PortCounters readPort(Field json, DeviceIdentity device) {
    return PortCounters.builder(Json.readPortId(json))
        .state(LinkJson.readState(json))
        .physicalState(LinkJson.readPhysicalState(json))
        .rate(LinkJson.readRate(json))
        .role(json.get("role").constantOr(PortRole.PHYSICAL))
        .countedByParent(json.get("countedByParent").isTrue())
        .capacity(json.get("capacity").optionalUnsigned())
        .groups(CounterSetsJson.readAll(json, device))
        .build();
  }
}
