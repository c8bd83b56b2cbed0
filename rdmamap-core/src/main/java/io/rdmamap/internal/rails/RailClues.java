package io.rdmamap.internal.rails;

import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import java.util.List;
import java.util.Set;

/**
 * What a host shows about its rails beyond its devices. {@code RdmaHost.rails} reads it.
 *
 * @param gpus the GPUs on the PCI bus
 * @param bareAdapters the network adapters that are the host's to use, and have no RDMA device
 * @param otherAdapters the others, whether or not a filter, a namespace or a guest hides the device
 * @param carriedTraffic of the ports that cannot be used, those that have been used since boot
 * @param netdevDown the ports that say that they are active, though their netdev is down
 * @param showsDev whether the root has a {@code /dev}, so that a node which is not there is missing
 */
public record RailClues(
    List<PciFunction> gpus,
    List<PciFunction> bareAdapters,
    List<PciFunction> otherAdapters,
    Set<PortId> carriedTraffic,
    Set<PortId> netdevDown,
    boolean showsDev) {
  /** What is known when there are only the devices to go by. */
  public static final RailClues NONE =
      new RailClues(List.of(), List.of(), List.of(), Set.of(), Set.of(), false);

  public boolean isBesideGpu(PciFunction adapter) {
    return adapter.pcieSwitch().isPresent()
        && gpus.stream().anyMatch(gpu -> gpu.pcieSwitch().equals(adapter.pcieSwitch()));
  }
}
