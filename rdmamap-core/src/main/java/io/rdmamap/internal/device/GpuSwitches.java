package io.rdmamap.internal.device;

import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tells whether an adapter's PCIe switch holds a GPU, without a scan of the whole bus. */
final class GpuSwitches {
  private static final int BRIDGE_CLASS = 0x06;

  private final Map<PciAddress, Boolean> known = new HashMap<>();
  private final Sysfs sysfs;

  GpuSwitches(Sysfs sysfs) {
    this.sysfs = sysfs;
  }

  /**
   * The folder is the function's, beneath those of its bridges. A function that cannot be read is
   * taken for a GPU, so that a rail is not lost to doubt.
   */
  boolean holdsGpu(PciFunction adapter, @Nullable Dir folder) {
    if (folder == null || adapter.pcieSwitch().isEmpty()) {
      return false;
    }
    Boolean holds = known.get(adapter.pcieSwitch().get());
    if (holds == null) {
      Dir upstream = folder;
      for (int i = 1; i < adapter.bridges().size(); i++) {
        upstream = upstream.parent();
      }
      int problems = sysfs.problems().size();
      holds = hasGpuBeneath(upstream) || sysfs.problems().size() > problems;
      known.put(adapter.pcieSwitch().get(), holds);
    }
    return holds;
  }

  private static boolean hasGpuBeneath(Dir bridge) {
    // A card's first function tells what the card is, which spares reading each of its VFs.
    Set<PciAddress> cards = new HashSet<>();
    for (String name : new TreeSet<>(bridge.listAfter(""))) {
      PciAddress address = PciAddress.tryParse(name).orElse(null);
      Dir dir = address == null || cards.contains(address.slot()) ? null : bridge.subfolder(name);
      if (dir == null || address == null) {
        continue;
      }
      int type = Values.id(dir, "class").orElse(BRIDGE_CLASS << 16);
      if (type >> 16 != BRIDGE_CLASS) {
        cards.add(address.slot());
      }
      if (type >> 16 == BRIDGE_CLASS
          ? hasGpuBeneath(dir)
          : PciModels.gpu(address, dir, type) == PciModels.Gpu.DISCRETE) {
        return true;
      }
    }
    return false;
  }
}
