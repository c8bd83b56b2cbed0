package io.rdmamap.it.stress;

import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** All that a look at a host found, as lines such as {@code mlx5_0/ports/1/lid=3}. */
record Facts(Set<String> lines, List<Problem> problems) {
  static Facts of(Inventory inventory) {
    Facts facts = new Facts(new HashSet<>(), inventory.problems());
    inventory.devices().forEach(device -> facts.add(device.name(), device));
    return facts;
  }

  /** A counter's line is its file's path under the class, and its value. */
  static Facts of(CounterSnapshot snapshot) {
    Facts facts = new Facts(new HashSet<>(), snapshot.problems());
    for (DeviceCounters device : snapshot.devices()) {
      facts.addCounters(device.name(), device.hwCounters());
      for (PortCounters port : device.ports()) {
        String place = device.name() + "/ports/" + port.id().number();
        facts.add(place + "/rate", port.rate().map(Object::toString));
        port.groups().forEach(set -> facts.addCounters(place, set));
      }
    }
    return facts;
  }

  private void addCounters(String place, CounterSet set) {
    for (Counter counter : set.counters()) {
      add(place + "/" + set.group().folder() + "/" + counter.name(), counter.reading().value());
    }
  }

  /** By reflection, so that a property that is added later is covered too. */
  private void add(String key, Object value) {
    if (value instanceof Optional<?> optional) {
      optional.ifPresent(present -> add(key, present));
    } else if (value instanceof OptionalInt number) {
      number.ifPresent(present -> add(key, present));
    } else if (value instanceof OptionalLong number) {
      number.ifPresent(present -> add(key, present));
    } else if (value instanceof List<?> items) {
      items.forEach(item -> add(key + place(item), item));
    } else if (value instanceof RdmaDevice
        || value instanceof RdmaPort
        || value instanceof PciFunction
        || value instanceof CharDevice
        || value instanceof GidEntry
        || value instanceof LinkRate) {
      for (RecordComponent part : value.getClass().getRecordComponents()) {
        add(key + "/" + part.getName(), call(part.getAccessor(), value));
      }
    } else if (!Set.of("UNKNOWN", "false").contains(value.toString())) {
      lines.add(key + "=" + value);
    }
  }

  private static String place(Object item) {
    if (item instanceof RdmaPort port) {
      return "/" + port.number();
    } else if (item instanceof GidEntry gid) {
      return "/" + gid.index();
    }
    return item instanceof CharDevice node ? "/" + node.name() : "";
  }

  private static Object call(Method getter, Object value) {
    try {
      getter.setAccessible(true);
      return getter.invoke(value);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
