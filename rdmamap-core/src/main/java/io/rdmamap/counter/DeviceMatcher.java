package io.rdmamap.counter;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds each device of a later snapshot in an earlier one. Names move, so they come last. */
final class DeviceMatcher {
  private final CounterSnapshot earlier;
  private final CounterSnapshot later;
  private final boolean sameOrigin;
  private final Map<Object, DeviceCounters> byKey = new HashMap<>();
  private final Set<Object> withoutGuid = new HashSet<>();
  private final Set<Object> ambiguous = new HashSet<>();
  private final Set<List<Object>> earlierNamesAndGuids = new HashSet<>();

  DeviceMatcher(CounterSnapshot earlier, CounterSnapshot later) {
    this.earlier = earlier;
    this.later = later;
    this.sameOrigin = earlier.origin().equals(later.origin());
    for (DeviceCounters device : Iterables.concat(earlier.devices(), later.devices())) {
      if (device.registration() != null && device.identity().nodeGuid().isEmpty()) {
        withoutGuid.add(device.registration());
      }
    }
    for (CounterSnapshot snapshot : List.of(earlier, later)) {
      Set<Object> seen = new HashSet<>();
      snapshot.devices().stream()
          .map(this::intrinsicKey)
          .filter(key -> !seen.add(key))
          .forEach(ambiguous::add);
    }
    for (DeviceCounters device : earlier.devices()) {
      byKey.put(key(device), device);
      earlierNamesAndGuids.add(nameAndGuid(device));
    }
  }

  @Nullable DeviceCounters earlierSelf(DeviceCounters device) {
    return byKey.get(key(device));
  }

  /** For a device with no earlier self: whether the same hardware was there under this name. */
  boolean wasReplugged(DeviceCounters device) {
    return earlierNamesAndGuids.contains(nameAndGuid(device));
  }

  ImmutableList<DeviceCounters> removed() {
    Set<Object> remaining = later.devices().stream().map(this::key).collect(toImmutableSet());
    return earlier.devices().stream()
        .filter(device -> !remaining.contains(key(device)))
        .collect(toImmutableList());
  }

  private Object key(DeviceCounters device) {
    Object key = intrinsicKey(device);
    return ambiguous.contains(key) ? List.of(key, device.name()) : key;
  }

  private Object intrinsicKey(DeviceCounters device) {
    DeviceIdentity identity = device.identity();
    Object registration = device.registration();
    if (sameOrigin && registration != null) {
      // The GUID guards against a disk file system that uses an inode again, if both have one.
      return withoutGuid.contains(registration)
          ? registration
          : List.of(registration, identity.nodeGuid());
    }
    boolean identified = identity.nodeGuid().filter(guid -> !guid.isZero()).isPresent();
    return List.of(identity.nodeGuid(), identity.pciAddress(), identified ? "" : device.name());
  }

  private static List<Object> nameAndGuid(DeviceCounters device) {
    return List.of(device.name(), device.identity().nodeGuid());
  }
}
