package io.rdmamap.internal.device;

import io.rdmamap.device.PciAddress;
import io.rdmamap.internal.fs.Dir;
import java.util.ArrayList;
import java.util.List;

/** Knows PCI hardware by its IDs. */
public final class PciModels {
  private static final int NVIDIA = 0x10de;
  private static final int AMD = 0x1002;
  private static final int INTEL = 0x8086;
  private static final int BROADCOM = 0x1000;

  private static final int DISPLAY_CLASS = 0x03;
  private static final int VGA_CLASS = 0x0300;
  private static final int ACCELERATOR_CLASS = 0x12;

  /** What a function can do for a job. */
  public enum Gpu {
    NONE,
    /** Graphics in the processor, which beside a real GPU only drive the console. */
    INTEGRATED,
    DISCRETE
  }

  private PciModels() {}

  /** Tells what the function in a folder is, given its PCI class. */
  public static Gpu gpu(PciAddress address, Dir dir, int classCode) {
    int classes = classCode >> 8;
    if (classes >> 8 != DISPLAY_CLASS) {
      return classes >> 8 == ACCELERATOR_CLASS ? Gpu.DISCRETE : Gpu.NONE;
    }
    // Any other maker's display controller in a server is the console's.
    return switch (Values.id(dir, "vendor").orElse(0)) {
      case NVIDIA -> Gpu.DISCRETE;
      case AMD -> classes == VGA_CLASS && isOldAti(dir) ? Gpu.NONE : Gpu.DISCRETE;
      case INTEL -> address.equals(new PciAddress(0, 0, 2, 0)) ? Gpu.INTEGRATED : Gpu.DISCRETE;
      default -> Gpu.NONE;
    };
  }

  /** The Rage XL, Radeon 7000 and ES1000 of many servers are in a range that no GPU is in. */
  private static boolean isOldAti(Dir dir) {
    int id = Values.id(dir, "device").orElse(0);
    return id >= 0x4000 && id < 0x6000;
  }

  /**
   * Returns the bridges that join the two levels which a Broadcom switch shows of itself, by NCCL's
   * rule. The bridges are a function's, root port first, and each switch is two of them.
   */
  static List<PciAddress> innerBridges(List<Dir> bridges) {
    List<PciAddress> inner = new ArrayList<>();
    int upper = bridges.size() % 2;
    while (upper + 2 < bridges.size()) {
      int generation = broadcomGeneration(bridges.get(upper), 0);
      if (generation > 0 && generation == broadcomGeneration(bridges.get(upper + 2), 1)) {
        inner.add(PciAddress.parse(bridges.get(upper + 1).name()));
        inner.add(PciAddress.parse(bridges.get(upper + 2).name()));
        upper += 2;
      }
      upper += 2;
    }
    return inner;
  }

  private static int broadcomGeneration(Dir bridge, int level) {
    if (Values.id(bridge, "vendor").orElse(0) != BROADCOM
        || Values.id(bridge, "subsystem_vendor").orElse(0) != BROADCOM) {
      return 0;
    }
    int device = Values.id(bridge, "device").orElse(0);
    int series = Values.id(bridge, "subsystem_device").orElse(-1) >> 12;
    return device == 0xc010 && series == 0xa ? 4 : device == 0xc030 && series == level ? 5 : 0;
  }
}
