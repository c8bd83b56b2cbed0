package io.rdmamap.counter;

import io.rdmamap.device.PciAddress;
import io.rdmamap.device.RdmaDevice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Groups devices into physical adapters. */
final class Adapters {
  /** Their cards can also span buses, so that the slot alone would not do. */
  private static final Set<String> SHARE_A_GUID_BY_CARD = Set.of("mlx5_core");

  private Adapters() {}

  /** Returns, for each device, the position of the first device of its adapter. */
  static int[] group(List<RdmaDevice> devices) {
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

  private static List<Object> keys(RdmaDevice device) {
    // Others give the GUID to a whole host (hfi1, qib) or to each port (bnxt_re, irdma).
    boolean namesTheCard = device.driver().map(SHARE_A_GUID_BY_CARD::contains).orElse(true);
    return Stream.<Object>concat(
            Stream.of(device.nodeGuid(), device.systemImageGuid().filter(guid -> namesTheCard))
                .flatMap(Optional::stream)
                .filter(guid -> !guid.isZero()),
            linkOwner(device).map(PciAddress::slot).stream())
        .toList();
  }

  /** Returns the PCI function that owns the physical link. */
  static Optional<PciAddress> linkOwner(RdmaDevice device) {
    return device.pciFunction().map(pci -> pci.physicalFunction().orElse(pci.address()));
  }

  private static int root(int[] parent, int from) {
    int at = from;
    while (parent[at] != at) {
      at = parent[at];
    }
    return at;
  }
}
