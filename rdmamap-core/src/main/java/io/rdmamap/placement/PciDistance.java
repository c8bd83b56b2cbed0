package io.rdmamap.placement;

import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import java.util.List;

/** How far apart two PCI functions are, nearest first, as {@code nvidia-smi topo} names it. */
public enum PciDistance {
  /**
   * Directly on one PCIe switch, or functions of one card. As in NCCL, Broadcom's nested ones are
   * one.
   */
  PIX,
  /** Under one root port, through several switches. */
  PXB,
  /** Under one host bridge. */
  PHB,
  /** Under different host bridges of one NUMA node. NCCL calls this PHB too. */
  NODE,
  /** Anything else, also where the NUMA nodes are not known. */
  SYS;

  /** Returns the distance, which is the same in both directions. */
  public static PciDistance between(PciFunction one, PciFunction other) {
    if (one.address().equals(other.address())) {
      return PIX;
    } else if (one.hostBridge().isEmpty() || !one.hostBridge().equals(other.hostBridge())) {
      return one.numaNode().isPresent() && one.numaNode().equals(other.numaNode()) ? NODE : SYS;
    }
    List<PciAddress> a = hops(one);
    List<PciAddress> b = hops(other);
    int shared = 0;
    while (shared < Math.min(a.size(), b.size()) && a.get(shared).equals(b.get(shared))) {
      shared++;
    }
    if (shared == 0) {
      return PHB;
    }
    // A switch is two bridges: the upstream port that both share, and a downstream port each.
    return Math.max(a.size(), b.size()) - shared <= 1 ? PIX : PXB;
  }

  private static List<PciAddress> hops(PciFunction function) {
    return function.bridges().stream().filter(at -> !function.innerBridges().contains(at)).toList();
  }
}
