package io.rdmamap.job;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.placement.ContainerDevices;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.JobVariables;
import io.rdmamap.placement.NcclIbHca;
import io.rdmamap.placement.Rails;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that a job on some of a host's GPUs needs in order to use RDMA.
 *
 * <pre>{@code
 * Share share = Share.of(host, List.of(PciAddress.parse("0000:18:00.0")));
 * process.environment().putAll(share.variables());
 * }</pre>
 *
 * @param gpus the job's GPUs, by address
 * @param ports its rails, in order
 * @param variables the environment of all its processes on this host: NCCL's and UCX's, as {@link
 *     JobVariables#of} gives them, and NVSHMEM's
 * @param deviceNodes the uverbs nodes of its ports, and rdma_cm
 * @param cpus the CPUs nearest to its GPUs or, if it has none, to its ports. None if not known.
 * @param numaNodes the NUMA nodes of the same
 * @param sharedPorts those of its ports that other GPUs of the host must use too, or that another
 *     lease had when this one began
 */
public record Share(
    ImmutableList<PciFunction> gpus,
    ImmutableList<PortId> ports,
    ImmutableMap<String, String> variables,
    ImmutableList<CharDevice> deviceNodes,
    ImmutableList<Integer> cpus,
    ImmutableList<Integer> numaNodes,
    ImmutableList<PortId> sharedPorts) {

  /**
   * Returns some GPUs' part of the assignment of rails to all of the host's GPUs. So calls for
   * different jobs agree, with nothing kept between them. With no GPUs it is every usable rail.
   *
   * <p>A GPU whose own rail is dead or hung gets the nearest that works. If the host has no
   * deadline, an adapter is waited for 5 seconds.
   *
   * @throws io.rdmamap.device.RdmaException if an address is no GPU's, or no rail is usable
   */
  public static Share of(RdmaHost host, Collection<PciAddress> gpus) {
    return of(host, Expectation.none(), gpus);
  }

  /** As {@link #of(RdmaHost, Collection)}, for a host whose rails are declared. */
  public static Share of(RdmaHost host, Expectation expected, Collection<PciAddress> gpus) {
    Look look = new Look(Look.timed(host), expected, List.of());
    List<PciFunction> chosen = look.find(gpus);
    return look.share(
        chosen, chosen.isEmpty() ? look.rails.usable() : look.railsOf(chosen), Set.of());
  }

  /**
   * Returns the share of a job that was given exactly these ports, which may be VFs or no rails at
   * all. It knows of no GPU, and so of no shared port.
   *
   * @throws io.rdmamap.device.RdmaException as {@link JobVariables#of} does
   */
  public static Share ofPorts(Collection<PortId> ports, Rails rails, Endpoints endpoints) {
    Rails named =
        rails.all().containsAll(ports)
            ? rails
            : rails.expecting(Expectation.none().withPorts(ports));
    return of(List.of(), ports, variables(ports, named, endpoints), rails, Set.of());
  }

  /** NVSHMEM serves the same ports as NCCL. Its names are always exact, so it takes no "=". */
  static Map<String, String> variables(Collection<PortId> ports, Rails rails, Endpoints endpoints) {
    Map<String, String> all =
        new LinkedHashMap<>(JobVariables.of(ImmutableSortedSet.copyOf(ports), rails, endpoints));
    Optional.ofNullable(all.get(NcclIbHca.VARIABLE))
        .ifPresent(list -> all.put("NVSHMEM_HCA_LIST", list.substring(1)));
    Optional.ofNullable(all.get("NCCL_IB_GID_INDEX"))
        .ifPresent(index -> all.put("NVSHMEM_IB_GID_INDEX", index));
    return all;
  }

  static Share of(
      List<PciFunction> gpus,
      Collection<PortId> ports,
      Map<String, String> variables,
      Rails rails,
      Set<PortId> ofOtherGpus) {
    ImmutableSortedSet<PortId> sorted = ImmutableSortedSet.copyOf(ports);
    List<RdmaDevice> devices =
        sorted.stream().flatMap(port -> rails.inventory().device(port.device()).stream()).toList();
    List<PciFunction> near =
        gpus.isEmpty()
            ? devices.stream().flatMap(device -> device.pciFunction().stream()).toList()
            : gpus;
    return new Share(
        ImmutableList.sortedCopyOf(Comparator.comparing(PciFunction::address), gpus),
        sorted.asList(),
        ImmutableMap.copyOf(variables),
        ContainerDevices.of(devices).nodes(),
        ascending(near.stream().flatMap(pci -> pci.localCpus().stream())),
        ascending(near.stream().flatMap(pci -> pci.numaNode().stream().boxed())),
        sorted.stream().filter(ofOtherGpus::contains).collect(toImmutableList()));
  }

  private static ImmutableList<Integer> ascending(Stream<Integer> numbers) {
    return numbers.distinct().sorted().collect(toImmutableList());
  }
}
