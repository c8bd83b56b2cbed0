package io.rdmamap.settings;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.value.FunctionBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The settings that decide whether RDMA works, and how fast. What the root does not show, or this
 * process may not read, is empty, and never "off".
 *
 * @param netdevs the ports' netdevs that are in the root's network namespace, in natural order
 * @param pciFunctions the adapters, the GPUs and the bridges above them, by address
 * @param process the limits of the process that the host was made from, or else of this one
 * @param namespaceMode which network namespaces see a device
 * @param peerMemory whether a module lets adapters reach NVIDIA GPUs' memory. Empty without
 *     NVIDIA's driver. The other route to GPUDirect, dma-buf, shows in no file.
 * @param virtualMachine whether the kernel runs under a hypervisor
 * @param bootId text that changes with each boot, and so with each reset of the counters
 * @param showsDeviceNodes whether the root has a {@code /dev}, so that a node which is not there is
 *     really missing
 * @param problems what exists but could not be read
 */
public record HostSettings(
    ImmutableList<NetdevSettings> netdevs,
    ImmutableList<PciSettings> pciFunctions,
    Optional<ProcessLimits> process,
    Optional<NamespaceMode> namespaceMode,
    Optional<Boolean> peerMemory,
    Optional<Boolean> virtualMachine,
    Optional<String> bootId,
    boolean showsDeviceNodes,
    ImmutableList<Problem> problems) {
  /** Which network namespaces see an RDMA device. */
  public enum NamespaceMode {
    /** All of them. Pods that share one device need this. */
    SHARED,
    /** Only the one that holds it. Pods that each own a VF need this. */
    EXCLUSIVE
  }

  /** Returns the netdev with this name. */
  public Optional<NetdevSettings> netdev(String name) {
    return netdevs().stream().filter(netdev -> netdev.name().equals(name)).findFirst();
  }

  /** Returns a port's netdevs, in the order of {@link RdmaPort#netdevs()}. */
  public ImmutableList<NetdevSettings> netdevsOf(RdmaPort port) {
    return port.netdevs().stream()
        .flatMap(name -> netdev(name).stream())
        .filter(netdev -> netdev.portIds().contains(port.id()))
        .collect(toImmutableList());
  }

  /** Returns the function at this address. */
  public Optional<PciSettings> pciFunction(PciAddress address) {
    return pciFunctions().stream()
        .filter(each -> each.function().address().equals(address))
        .findFirst();
  }

  /** Returns the links between a function and the root complex, its own first. */
  public ImmutableList<PciHop> pathOf(PciFunction function) {
    List<PciFunction> chain = new ArrayList<>(List.of(function));
    for (PciAddress bridge : function.bridges().reverse()) {
      chain.add(
          pciFunction(bridge)
              .map(PciSettings::function)
              .orElseGet(() -> FunctionBuilder.of(bridge).build()));
    }
    // Every second step is inside a switch, from a downstream port to the upstream one.
    ImmutableList.Builder<PciHop> path = ImmutableList.builder();
    for (int i = 0; i < chain.size(); i += 2) {
      path.add(new PciHop(chain.get(i), chain.stream().skip(i + 1).findFirst()));
    }
    return path.build();
  }
}
