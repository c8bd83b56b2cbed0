package io.rdmamap.cli.internal.lane;

import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.device.RdmaException;
import io.rdmamap.netlink.qos.QosReader;
import io.rdmamap.qos.RoceTraffic;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which lanes RoCE should take, by the host's settings. */
record RoceLanes(List<RoceTraffic> traffic) {
  /** For saved statistics, which come with no settings. */
  static final RoceLanes UNKNOWN = new RoceLanes(List.of());

  static RoceLanes of(Target target) {
    try {
      return new RoceLanes(QosReader.of(target.host()).read().traffic());
    } catch (RdmaException e) {
      return UNKNOWN; // The lanes are worth having unmarked, and 'rdmamap qos' tells the cause.
    }
  }

  /** Returns the traffic through a netdev whose priority is known. */
  List<RoceTraffic> on(@Nullable String netdev) {
    return traffic.stream()
        .filter(each -> each.netdev().equals(netdev) && each.priority().isPresent())
        .toList();
  }

  Set<Integer> priorities(@Nullable String netdev) {
    return on(netdev).stream().map(each -> each.priority().getAsInt()).collect(Collectors.toSet());
  }
}
