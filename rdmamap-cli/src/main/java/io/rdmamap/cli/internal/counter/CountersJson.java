package io.rdmamap.cli.internal.counter;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A snapshot, for programs. */
final class CountersJson {
  private final ObjectNode json = Json.object();
  private final List<String> saturated = new ArrayList<>();
  private final ObjectNode unavailable = Json.object();
  private final Set<String> names = new HashSet<>();

  private CountersJson() {}

  static ObjectNode of(CounterSnapshot snapshot) {
    return Json.object(
        "ports", Json.array(snapshot.ports(), port -> new CountersJson().port(port)),
        "devices", Json.array(snapshot.devices(), device -> new CountersJson().device(device)),
        "problems", Json.problems(snapshot.problems()));
  }

  private ObjectNode port(PortCounters port) {
    json.put("device", port.id().device()).put("port", port.id().number());
    json.set("counters", values(port.group(CounterGroup.PORT)));
    json.set("countersExt", values(port.group(CounterGroup.PORT_EXTENDED)));
    json.set("hwCounters", values(port.group(CounterGroup.HARDWARE)));
    ObjectNode cm = json.putObject("cm");
    for (CounterSet set : port.groups()) {
      if (set.group().isConnectionManager()) {
        cm.set(set.group().folder(), values(set));
      }
    }
    if (port.groups().stream().allMatch(CounterSet::isEmpty)) {
      for (CounterGroup group : List.of(CounterGroup.PORT, CounterGroup.HARDWARE)) {
        port.group(group)
            .whyEmpty()
            .ifPresent(why -> unavailable.put(group.folder(), why.toString()));
      }
    }
    json.set("traffic", TrafficNames.json(port.traffic(), Json::value));
    return finish();
  }

  private ObjectNode device(DeviceCounters device) {
    json.put("device", device.name());
    json.set("hwCounters", values(device.hwCounters()));
    return finish();
  }

  private ObjectNode values(CounterSet set) {
    ObjectNode values = Json.object();
    set.whyEmpty()
        .filter(why -> why.reason().orElseThrow() != Reading.Reason.NOT_EXPOSED)
        .ifPresent(why -> unavailable.put(set.group().folder(), why.toString()));
    for (Counter counter : set.counters()) {
      values.set(counter.name(), Json.value(counter.reading()));
      // A name is given with its folder only where it would be ambiguous alone.
      boolean plain = !set.group().isConnectionManager() && names.add(counter.name());
      String name = plain ? counter.name() : counter.info().toString();
      if (counter.reading().isSaturated()) {
        saturated.add(name);
      } else if (!counter.reading().isAvailable()) {
        unavailable.put(name, counter.reading().toString());
      }
    }
    return values;
  }

  private ObjectNode finish() {
    return json.setAll(Json.object("saturated", saturated, "unavailable", unavailable));
  }
}
