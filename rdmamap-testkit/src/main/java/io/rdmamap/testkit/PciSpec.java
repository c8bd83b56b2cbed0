package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkNotNull;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Where a function or switch sits on PCI. By default it has a root port of its own on NUMA node 0,
 * the next free address, and the best link that its model supports.
 */
public final class PciSpec {
  @Nullable String address;
  @Nullable String behind;
  @Nullable Integer numaNode;
  @Nullable Integer hostBridge;
  int generation;
  int lanes;

  PciSpec() {}

  /**
   * Sets the address, as {@code 0000:3b:00.0}. Functions that differ only after the dot are one
   * card, and share a slot.
   */
  public PciSpec address(String address) {
    String lower = address.toLowerCase(Locale.ROOT);
    checkArgument(
        lower.matches("[0-9a-f]{4,5}:[0-9a-f]{2}:[01][0-9a-f]\\.[0-7]"),
        "\"%s\" is not a PCI address such as 0000:3b:00.0",
        address);
    this.address = lower;
    return this;
  }

  /** Hangs this off a switch from {@link FakeHost.Builder#pciSwitch}, whose NUMA node it takes. */
  public PciSpec behind(String pciSwitch) {
    this.behind = checkNotNull(pciSwitch);
    return this;
  }

  /** Sets the NUMA node, which has 16 CPUs from 16 times its number; -1 is unknown, as in a VM. */
  public PciSpec numaNode(int node) {
    checkArgument(node >= -1 && node < 1024, "NUMA node %s is not from -1 to 1023", node);
    this.numaNode = node;
    return this;
  }

  /** Chooses among the host bridges of the NUMA node. The default is 0. */
  public PciSpec hostBridge(int index) {
    checkArgument(index >= 0, "host bridge %s is negative", index);
    this.hostBridge = index;
    return this;
  }

  /** Sets what the link trained at. Less than the model's best is a degraded link. */
  public PciSpec link(int generation, int lanes) {
    checkArgument(generation >= 1 && generation <= 6, "no PCIe generation %s", generation);
    checkArgument(lanes <= 32 && Integer.bitCount(lanes) == 1 && lanes > 0, "no x%s link", lanes);
    this.generation = generation;
    this.lanes = lanes;
    return this;
  }

  boolean isPlaced() {
    return behind != null || numaNode != null || hostBridge != null;
  }

  boolean isDefault() {
    return !isPlaced() && address == null && generation == 0;
  }
}
