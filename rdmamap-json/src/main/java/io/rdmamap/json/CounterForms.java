package io.rdmamap.json;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Ascii;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterChange;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.DeviceDelta;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Total;
import io.rdmamap.counter.Totals;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.FunctionBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Snapshots of counters, their changes and their totals. */
final class CounterForms {
  /** Stands in for the device of counters that travel without theirs. */
  private static final RdmaDevice NO_DRIVER = DeviceBuilder.of("any").build();

  private CounterForms() {}

  static void addTo(Forms forms) {
    forms.otherwise(CounterInfo.Unit.UNKNOWN);
    forms.otherwise(CounterInfo.Category.OTHER);
    forms.add(CounterSnapshot.class, CounterForms::snapshot, CounterForms::readSnapshot);
    forms.add(Reading.class, Reading::value, CounterFolders::readAlone);
    forms.add(Counter.class, CounterFolders::counter, CounterFolders::readCounter);
    forms.add(
        CounterSet.class,
        set -> CounterFolders.set(set, NO_DRIVER),
        json -> CounterFolders.read(json, json.get("group").as(CounterGroup.class), NO_DRIVER));
    forms.add(PortCounters.class, port -> port(port, NO_DRIVER), json -> readPort(json, NO_DRIVER));
    forms.add(DeviceCounters.class, CounterForms::deviceAlone, CounterForms::readDeviceAlone);
    forms.write(Total.class, CounterForms::total);
    forms.write(Totals.class, CounterForms::totals);
    forms.write(Change.class, CounterForms::change);
    forms.write(CounterDelta.class, CounterForms::delta);
    forms.write(PortDelta.class, CounterForms::portDelta);
    forms.write(
        DeviceDelta.class,
        device -> Keys.of("device", device.name()).and("changes", moved(device.changes())));
  }

  private static Keys snapshot(CounterSnapshot snapshot) {
    Object clock = snapshot.clock();
    List<Keys> ports = new ArrayList<>();
    Keys stamps = new Keys();
    for (DeviceCounters device : snapshot.devices()) {
      device.ports().forEach(port -> ports.add(port(port, device.identity())));
      stamps.and(
          device.name(),
          Keys.of("nanos", Clocks.written(clock, device.nanos()))
              .and("registration", Objects.toString(device.registration(), null)));
    }
    Keys json =
        Keys.of("ports", ports)
            .and("devices", Lists.transform(snapshot.devices(), CounterForms::device))
            .and("problems", snapshot.problems());
    Keys taken =
        Keys.of("boot", Clocks.name(clock))
            .and("nanos", Clocks.written(clock, snapshot.nanos()))
            .and("origin", snapshot.origin().toString())
            .and("devices", stamps);
    return Clocks.name(clock).isPresent() ? json.and("taken", taken) : json;
  }

  private static CounterSnapshot readSnapshot(Field json) {
    ListMultimap<String, Field> ports = LinkedListMultimap.create();
    for (Field port : json.get("ports").required().list(port -> port)) {
      ports.put(port.get("device").text(), port);
    }
    Field taken = json.get("taken");
    Object clock = Clocks.read(taken.get("boot"));
    List<DeviceCounters> devices =
        json.get("devices").required().list(device -> readDevice(device, ports, taken, clock));
    for (Field port : ports.values()) {
      throw port.refusal("its device is not among the devices");
    }
    long nanos = taken.isPresent() ? Clocks.nanos(clock, taken.get("nanos")) : 0;
    return CounterSnapshot.of(devices, json.problems(), nanos, taken.get("origin").textOr(""))
        .onClock(clock);
  }

  private static Keys device(DeviceCounters device) {
    RdmaDevice identity = device.identity();
    var sets = new CounterFolders(List.of(device.hwCounters()), identity);
    return Keys.of("device", identity.name())
        .and("nodeGuid", identity.nodeGuid())
        .and("systemImageGuid", identity.systemImageGuid())
        .and("driver", identity.driver())
        .and("pciAddress", identity.pciAddress())
        .and("physicalFunction", identity.pciFunction().flatMap(PciFunction::physicalFunction))
        .and("hwCounters", sets.values(device.hwCounters()))
        .and(sets.notes());
  }

  /** A device by itself is a snapshot of one, without the time that ties it to a boot. */
  private static Keys deviceAlone(DeviceCounters device) {
    return device(device)
        .and("ports", Lists.transform(device.ports(), port -> port(port, device.identity())));
  }

  private static DeviceCounters readDeviceAlone(Field json) {
    ListMultimap<String, Field> ports = LinkedListMultimap.create();
    ports.putAll(json.get("device").text(), json.get("ports").required().list(port -> port));
    return readDevice(json, ports, json.get("taken"), new Object());
  }

  /** Takes the device's own ports out of those given. */
  private static DeviceCounters readDevice(
      Field json, ListMultimap<String, Field> ports, Field taken, Object clock) {
    String name = json.get("device").text();
    PciAddress physical =
        json.get("physicalFunction").optional(pf -> pf.as(PciAddress.class)).orElse(null);
    Optional<PciFunction> pci =
        json.get("pciAddress")
            .optional(
                at ->
                    FunctionBuilder.of(at.as(PciAddress.class)).physicalFunction(physical).build());
    RdmaDevice identity =
        DeviceBuilder.of(name)
            .nodeGuid(json.get("nodeGuid").optional(guid -> guid.as(Guid.class)).orElse(null))
            .systemImageGuid(
                json.get("systemImageGuid").optional(guid -> guid.as(Guid.class)).orElse(null))
            .driver(json.get("driver").optional(Field::text).orElse(null))
            .pciFunction(pci.orElse(null))
            .build();
    Field stamp = taken.get("devices").get(name);
    return new DeviceCounters(
        identity,
        CounterFolders.read(json, CounterGroup.HARDWARE, identity),
        ports.removeAll(name).stream()
            .map(port -> port.as(each -> readPort(each, identity)))
            .collect(toImmutableList()),
        taken.isPresent() ? Clocks.nanos(clock, stamp.get("nanos")) : 0,
        stamp.get("registration").optional(Field::text).orElse(null));
  }

  private static Keys port(PortCounters port, RdmaDevice device) {
    var sets = new CounterFolders(port.groups(), device);
    return Keys.of(port.id())
        .and(DeviceForms.states(port.state(), port.physicalState()))
        .and(DeviceForms.rate(port.rate()))
        .and("role", port.role())
        .and("countedByParent", port.countedByParent())
        .and("capacity", port.capacity())
        .and(sets.valuesOf(port))
        .and("traffic", port.traffic())
        .and(sets.notes());
  }

  private static PortCounters readPort(Field json, RdmaDevice device) {
    return new PortCounters(
        json.portId(),
        json.get("role").as(PortRole.class),
        json.get("countedByParent").isTrue(),
        CounterFolders.readAll(json, device),
        DeviceForms.readRate(json),
        json.get("capacity").optionalUnsigned(),
        DeviceForms.readState(json),
        DeviceForms.readPhysicalState(json));
  }

  private static Keys delta(CounterDelta delta) {
    return Keys.of("seconds", delta.elapsed())
        .and("ports", delta.ports())
        .and("devices", delta.devices())
        .and("removedDevices", delta.removedDevices())
        .and("missingDevices", delta.missingDevices());
  }

  private static Keys portDelta(PortDelta port) {
    return Keys.of(port.id())
        .and("state", DeviceForms.known(port.later().state(), PortState.UNKNOWN))
        .and("traffic", port.traffic())
        .and("rxUtilization", port.rxUtilization())
        .and("txUtilization", port.txUtilization())
        .and("changes", moved(port.changes()));
  }

  /** Leaves out what is known to have stood still, which is nearly everything. */
  private static Keys moved(List<CounterChange> changes) {
    Keys json = new Keys();
    for (CounterChange counter : changes) {
      Change change = counter.change();
      if (change.kind() == Change.Kind.INCREASE
          ? change.hasRisen()
          : change.kind() != Change.Kind.NOT_A_COUNTER) {
        json.and(counter.info().toString(), change);
      }
    }
    return json;
  }

  private static Keys change(Change change) {
    return Keys.of("kind", change.kind())
        .and("increase", change.increase())
        .and("perSecond", change.perSecond());
  }

  private static Keys total(Total<?> sum) {
    return Keys.of("value", sum.value())
        .and("missing", sum.missing())
        .and("saturated", sum.saturated())
        .and("missingDevices", sum.missingDevices());
  }

  private static Keys totals(Totals<?> sums) {
    Map<String, Total<?>> counters = new LinkedHashMap<>();
    sums.counters()
        .forEach(
            (info, sum) -> {
              // hfi1 counts flits where other drivers count words, under the same name.
              if (counters.putIfAbsent(info.toString(), sum) != null) {
                counters.put(info + " (" + Ascii.toLowerCase(info.unit().name()) + ")", sum);
              }
            });
    return Keys.of("name", sums.name())
        .and("ports", sums.portIds())
        .and("traffic", sums.traffic())
        .and("counters", counters);
  }
}
