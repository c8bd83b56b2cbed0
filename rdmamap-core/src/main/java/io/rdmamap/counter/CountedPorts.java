package io.rdmamap.counter;

import io.rdmamap.counter.Summation.Part;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Chooses the ports of a snapshot whose counters can be added without counting anything twice. */
final class CountedPorts {
  private final Scope scope;

  /** The functions of which the snapshot has a port that stands for the link itself. */
  private final Set<Object> owners = new HashSet<>();

  private final Map<Object, PortId> firstRepresentors = new HashMap<>();
  private final Map<Object, PortId> firstUplinks = new HashMap<>();
  private boolean anyExternal;

  CountedPorts(Scope scope, Iterable<? extends Part<?>> parts) {
    this.scope = scope;
    for (Part<?> part : parts) {
      PortRole role = part.port().role();
      anyExternal |= role != PortRole.INTERNAL;
      if (role == PortRole.UPLINK) {
        firstUplinks.putIfAbsent(part.owner(), part.id());
      }
      if (role == PortRole.REPRESENTOR) {
        firstRepresentors.putIfAbsent(part.owner(), part.id());
      } else if (role != PortRole.PLANE && role != PortRole.VIRTUAL_FUNCTION) {
        owners.add(part.owner());
      }
    }
  }

  /** Where a filter hides a link's own port, those that repeat it stand in. */
  boolean includes(Part<?> part) {
    boolean repeats = owners.contains(part.owner());
    return switch (part.port().role()) {
      case REPRESENTOR -> !repeats && part.id().equals(firstRepresentors.get(part.owner()));
      // mlx5 answers for all of a device's uplinks from one query.
      case UPLINK -> scope == Scope.PORT || part.id().equals(firstUplinks.get(part.owner()));
      case PLANE -> !repeats;
      case INTERNAL -> scope != Scope.HOST || !anyExternal;
      default ->
          !(repeats && part.port().countedByParent())
              || scope == Scope.PORT
              || scope == Scope.DEVICE;
    };
  }
}
