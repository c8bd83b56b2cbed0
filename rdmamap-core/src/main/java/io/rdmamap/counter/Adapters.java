package io.rdmamap.counter;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Groups devices into physical adapters. */
final class Adapters {
  private Adapters() {}

  /** Returns, for each device, the position of the first device of its adapter. */
  static int[] group(List<DeviceIdentity> devices) {
    int[] parent = IntStream.range(0, devices.size()).toArray();
    Map<Object, Integer> firstWith = new HashMap<>();
    for (int i = 0; i < parent.length; i++) {
      for (Object key : keys(devices.get(i))) {
        Integer other = firstWith.putIfAbsent(key, i);
        if (other != null) {
          int a = root(parent, i);
          int b = root(parent, other);
          parent[Math.max(a, b)] = Math.min(a, b);
        }
      }
    }
    return IntStream.range(0, parent.length).map(i -> root(parent, i)).toArray();
  }

  private static List<Object> keys(DeviceIdentity device) {
    return Stream.<Object>concat(
            Stream.of(device.nodeGuid(), device.systemImageGuid())
                .flatMap(Optional::stream)
                .filter(guid -> !guid.isZero()),
            device.linkOwner().stream())
        .toList();
  }

  private static int root(int[] parent, int from) {
    int at = from;
    while (parent[at] != at) {
      at = parent[at];
    }
    return at;
  }
}
