package io.rdmamap.json;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.RdmaDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The counters of one port or device. The values are plain numbers by name, for scripts; {@code
 * folders} has the little else that reading them back needs.
 */
final class CounterFolders {
  private static final ImmutableMap<CounterGroup, String> KEYS =
      ImmutableMap.of(
          CounterGroup.PORT, "counters",
          CounterGroup.PORT_EXTENDED, "countersExt",
          CounterGroup.HARDWARE, "hwCounters");

  private final List<String> saturated = new ArrayList<>();
  private final Keys unavailable = new Keys();
  private final Keys folders = new Keys();
  private final Set<String> names = new HashSet<>();

  CounterFolders(List<CounterSet> sets, RdmaDevice device) {
    sets.forEach(set -> folders.and(set.group().folder(), folder(set, device)));
  }

  Keys valuesOf(PortCounters port) {
    Keys json = new Keys();
    KEYS.forEach((group, key) -> json.and(key, values(port.group(group))));
    Keys cm = new Keys();
    for (CounterSet set : port.groups()) {
      if (set.group().isConnectionManager()) {
        cm.and(set.group().folder(), values(set));
      }
    }
    if (port.groups().stream().allMatch(CounterSet::isEmpty)) {
      for (CounterGroup group : List.of(CounterGroup.PORT, CounterGroup.HARDWARE)) {
        port.group(group)
            .whyEmpty()
            .ifPresent(why -> unavailable.and(group.folder(), why.toString()));
      }
    }
    return json.and("cm", cm);
  }

  Keys values(CounterSet set) {
    Keys values = new Keys();
    set.whyEmpty()
        .filter(why -> why.reason().orElseThrow() != Reading.Reason.NOT_EXPOSED)
        .ifPresent(why -> unavailable.and(set.group().folder(), why.toString()));
    for (Counter counter : set.counters()) {
      values.and(counter.name(), counter.reading());
      // A name is given with its folder only where it would be ambiguous alone.
      boolean plain = !set.group().isConnectionManager() && names.add(counter.name());
      String name = plain ? counter.name() : counter.info().toString();
      if (counter.reading().isSaturated()) {
        saturated.add(name);
      } else if (!counter.reading().isAvailable()) {
        unavailable.and(name, counter.reading().toString());
      }
    }
    return values;
  }

  /** Returns the keys that go with the values written so far. */
  Keys notes() {
    return Keys.of("saturated", saturated).and("unavailable", unavailable).and("folders", folders);
  }

  /** Holds only what is unusual, so that for most folders it is empty. */
  private static Keys folder(CounterSet set, RdmaDevice device) {
    Keys json = set.whyEmpty().map(CounterFolders::why).orElseGet(Keys::new);
    List<Counter> counters = set.counters();
    String source = counters.isEmpty() ? Counter.SYSFS : counters.get(0).source();
    if (!source.equals(Counter.SYSFS)) {
      json.and("source", source);
    }
    List<CounterInfo> usual =
        describe(set.group(), Lists.transform(counters, Counter::name), device);
    Map<String, Keys> unusual = new LinkedHashMap<>();
    for (int i = 0; i < counters.size(); i++) {
      Counter counter = counters.get(i);
      Keys own = counter.reading().isAvailable() ? new Keys() : why(counter.reading());
      if (!counter.source().equals(source)) {
        own.and("source", counter.source());
      }
      // The catalogue judges by the names in a folder, and a selection may have left those out.
      if (!counter.info().equals(usual.get(i))) {
        own.and("info", meaningOf(counter.info()).write(counter.info()));
      }
      if (!own.asMap().isEmpty()) {
        unusual.put(counter.name(), own);
      }
    }
    return unusual.isEmpty() ? json : json.and("counters", unusual);
  }

  /** A counter's place in the document gives its group and its name. */
  private static Shape<CounterInfo> meaningOf(CounterInfo named) {
    return new Shape<>(CounterInfo.class)
        .custom("group", info -> new Keys(), json -> named.group())
        .custom("name", info -> new Keys(), json -> named.name());
  }

  /** One set by itself, with its values where a port would have them. */
  static Keys set(CounterSet set, RdmaDevice device) {
    var folders = new CounterFolders(List.of(set), device);
    String key = KEYS.get(set.group());
    Keys values = folders.values(set);
    return Keys.of("group", set.group())
        .and(
            key != null
                ? Keys.of(key, values)
                : Keys.of("cm", Keys.of(set.group().folder(), values)))
        .and(folders.notes());
  }

  static Keys counter(Counter counter) {
    Reading reading = counter.reading();
    return new Shape<>(CounterInfo.class)
        .write(counter.info())
        .and("value", reading)
        .and("saturated", reading.isSaturated())
        .and(reading.isAvailable() ? new Keys() : why(reading))
        .and("source", counter.source());
  }

  static Counter readCounter(Field json) {
    Field value = json.get("value");
    return Counter.of(
        json.as(CounterInfo.class),
        value.isPresent() ? Reading.of(value.unsigned()) : readWhy(json),
        json.get("source").textOr(Counter.SYSFS));
  }

  /** A reading by itself is a number or null, which does not say why there is none. */
  static Reading readAlone(Field json) {
    return json.isPresent() ? Reading.of(json.natural()) : readWhy(json);
  }

  static ImmutableList<CounterSet> readAll(Field port, RdmaDevice device) {
    List<String> order = port.get("folders").keys();
    return Arrays.stream(CounterGroup.values())
        .filter(group -> order.contains(group.folder()) || !valuesIn(port, group).keys().isEmpty())
        .sorted(Comparator.comparing(group -> order.indexOf(group.folder())))
        .map(group -> read(port, group, device))
        .collect(toImmutableList());
  }

  static CounterSet read(Field owner, CounterGroup group, RdmaDevice device) {
    Field folder = owner.get("folders").get(group.folder());
    if (folder.get("reason").isPresent()) {
      Reading why = readWhy(folder);
      return CounterSet.unavailable(group, why.reason().orElseThrow(), why.toString());
    }
    Field values = valuesIn(owner, group);
    String source = folder.get("source").textOr(Counter.SYSFS);
    List<Counter> counters = new ArrayList<>();
    for (CounterInfo usual : describe(group, values.keys(), device)) {
      Field value = values.get(usual.name());
      Field own = folder.get("counters").get(usual.name());
      counters.add(
          Counter.of(
              own.get("info").optional(info -> meaningOf(usual).read(info)).orElse(usual),
              value.isPresent() ? Reading.of(value.unsigned()) : readWhy(own),
              own.get("source").textOr(source)));
    }
    return CounterSet.of(group, counters);
  }

  private static Field valuesIn(Field owner, CounterGroup group) {
    String key = KEYS.get(group);
    return key != null ? owner.get(key) : owner.get("cm").get(group.folder());
  }

  private static List<CounterInfo> describe(
      CounterGroup group, List<String> names, RdmaDevice device) {
    return CounterInfo.describe(group, names, device.driver().orElse(null));
  }

  private static Keys why(Reading reading) {
    return Keys.of("reason", reading.reason()).and("detail", reading.toString());
  }

  private static Reading readWhy(Field json) {
    return Reading.unavailable(
        json.get("reason").constantOr(Reading.Reason.READ_FAILED),
        json.get("detail").textOr("no value was saved"));
  }
}
