package io.rdmamap.internal.device;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.fs.Dir;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the netdevs that a container's GID tables name, but that belong to its host. */
public final class ForeignNetdevs {
  private ForeignNetdevs() {}

  /**
   * Returns none unless some port stands on a foreign netdev with one of the root's own above it.
   * Only that shows a container: a partial copy of sysfs lacks netdevs too.
   */
  public static ImmutableSet<String> of(Devices devices, List<RdmaPort> ports) {
    NetClass net = new NetClass(devices.sysfs());
    NetdevMapper mapper = new NetdevMapper(devices);
    Set<String> foreign = new HashSet<>();
    boolean inContainer = false;
    for (RdmaPort port : ports) {
      List<String> names =
          port.gids().stream().flatMap(gid -> gid.netdev().stream()).distinct().toList();
      Dir dir = devices.port(port.id());
      if (dir != null && !names.isEmpty()) {
        List<String> hidden =
            names.stream()
                .filter(name -> net.dir(name) == null || mapper.isNamesake(name, dir))
                .toList();
        foreign.addAll(hidden);
        inContainer |= hidden.contains(names.get(0)) && hidden.size() < names.size();
      }
    }
    return inContainer ? ImmutableSet.copyOf(foreign) : ImmutableSet.of();
  }
}
