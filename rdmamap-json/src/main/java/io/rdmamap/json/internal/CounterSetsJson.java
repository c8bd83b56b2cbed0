package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterCatalog;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.DeviceIdentity;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The counters of one port or device. The values are plain numbers by name, for scripts; {@code
 * folders} has the little else that reading them back needs.
 */
final class CounterSetsJson {
  private static final ImmutableMap<CounterGroup, String> KEYS =
      ImmutableMap.of(
          CounterGroup.PORT, "counters",
          CounterGroup.PORT_EXTENDED, "countersExt",
          CounterGroup.HARDWARE, "hwCounters");

  private final List<String> saturated = new ArrayList<>();
  private final ObjectNode unavailable = Json.object();
  private final ObjectNode folders = Json.object();
  private final Set<String> names = new HashSet<>();

  CounterSetsJson(List<CounterSet> sets, DeviceIdentity device) {
    sets.forEach(set -> folders.set(set.group().folder(), folder(set, device)));
  }

  ObjectNode valuesOf(PortCounters port) {
    ObjectNode json = Json.object();
    KEYS.forEach((group, key) -> json.set(key, values(port.group(group))));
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
    return json;
  }

  ObjectNode values(CounterSet set) {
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

  /** Returns the keys that go with the values written so far. */
  ObjectNode notes() {
    return Json.object("saturated", saturated, "unavailable", unavailable, "folders", folders);
  }

  /** Holds only what is unusual, so that for most folders it is empty. */
  private static ObjectNode folder(CounterSet set, DeviceIdentity device) {
    ObjectNode json = set.whyEmpty().map(CounterSetsJson::why).orElseGet(Json::object);
    List<Counter> counters = set.counters();
    String source = counters.isEmpty() ? Counter.SYSFS : counters.get(0).source();
    if (!source.equals(Counter.SYSFS)) {
      json.put("source", source);
    }
    List<CounterInfo> usual =
        describe(set.group(), Lists.transform(counters, Counter::name), device);
    for (int i = 0; i < counters.size(); i++) {
      Counter counter = counters.get(i);
      ObjectNode own = counter.reading().isAvailable() ? Json.object() : why(counter.reading());
      if (!counter.source().equals(source)) {
        own.put("source", counter.source());
      }
      // The catalogue judges by the names in a folder, and a selection may have left those out.
      if (!counter.info().equals(usual.get(i))) {
        own.set("info", CounterInfoJson.of(counter.info()));
      }
      if (!own.isEmpty()) {
        json.withObject("/counters").set(counter.name(), own);
      }
    }
    return json;
  }

  static List<CounterSet> readAll(Field port, DeviceIdentity device) {
    List<String> order = port.get("folders").keys();
    return Arrays.stream(CounterGroup.values())
        .filter(group -> order.contains(group.folder()) || !valuesIn(port, group).keys().isEmpty())
        .sorted(Comparator.comparing(group -> order.indexOf(group.folder())))
        .map(group -> read(port, group, device))
        .toList();
  }

  static CounterSet read(Field owner, CounterGroup group, DeviceIdentity device) {
    Field folder = owner.get("folders").get(group.folder());
    if (folder.get("reason").isPresent()) {
      Reading why = readWhy(folder);
      return CounterSet.unavailable(group, why.reason().orElseThrow(), why.toString());
    }
    Field values = valuesIn(owner, group);
    String source = folder.get("source").optional(Field::text).orElse(Counter.SYSFS);
    List<Counter> counters = new ArrayList<>();
    for (CounterInfo usual : describe(group, values.keys(), device)) {
      Field value = values.get(usual.name());
      Field own = folder.get("counters").get(usual.name());
      counters.add(
          Counter.of(
              own.get("info").optional(info -> CounterInfoJson.read(info, usual)).orElse(usual),
              value.isPresent() ? Reading.of(value.unsigned()) : readWhy(own),
              own.get("source").optional(Field::text).orElse(source)));
    }
    return CounterSet.of(group, counters);
  }

  private static Field valuesIn(Field owner, CounterGroup group) {
    String key = KEYS.get(group);
    return key != null ? owner.get(key) : owner.get("cm").get(group.folder());
  }

  private static List<CounterInfo> describe(
      CounterGroup group, List<String> names, DeviceIdentity device) {
    return CounterCatalog.describe(group, names, device.driver().orElse(null));
  }

  private static ObjectNode why(Reading reading) {
    return Json.object("reason", reading.reason(), "detail", reading.toString());
  }

  private static Reading readWhy(Field json) {
    return Reading.unavailable(
        json.get("reason").constantOr(Reading.Reason.READ_FAILED),
        json.get("detail").optional(Field::text).orElse("no value was saved"));
  }
}
