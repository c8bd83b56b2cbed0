package com.example.plugin;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Verdict;
import io.rdmamap.placement.ContainerDevices;
import io.rdmamap.placement.NcclIbHca;
import io.rdmamap.placement.Rails;
import io.rdmamap.placement.Topology;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The three calls of a Kubernetes device plugin, without the gRPC around them. */
final class DevicePlugin {
  /** A device as the scheduler is told of it. */
  record Advertised(String id, boolean healthy, OptionalInt numaNode) {}

  /** What a container is given. */
  record Allocation(List<String> deviceNodes, Map<String, String> environment) {}

  private final RdmaHost host = RdmaDevices.host();
  private final HealthPolicy policy = HealthPolicy.standard();
  private Evidence previous = host.evidence(policy);

  /** ListAndWatch: every usable device, judged by what happened since the last call. */
  List<Advertised> advertise() {
    Evidence now = host.evidence(policy);
    HealthReport report = policy.judge(now.since(previous));
    previous = now;
    return now.inventory().devices().stream()
        .filter(ContainerDevices::isUsable)
        .map(
            device ->
                new Advertised(
                    device.name(),
                    report.verdict(device.name()) == Verdict.HEALTHY,
                    device.numaNode()))
        .toList();
  }

  /** GetPreferredAllocation: the available devices that are nearest to a GPU. */
  List<String> prefer(String gpuAddress, List<String> available) {
    PciFunction gpu = host.pciFunction(PciAddress.parse(gpuAddress)).orElseThrow();
    return Topology.ofRails(Rails.of(only(available).devices())).nearest(gpu).stream()
        .map(PortId::device)
        .distinct()
        .toList();
  }

  /** Allocate: the device nodes and the environment for these devices. */
  Allocation allocate(List<String> ids) {
    RdmaHost chosen = only(ids);
    ContainerDevices needed = ContainerDevices.of(chosen.devices());
    if (!needed.missing().isEmpty()) {
      throw new IllegalStateException("cannot allocate " + ids + ": " + needed.missing());
    }
    return new Allocation(
        needed.nodes().stream().map(CharDevice::path).toList(),
        Map.of(NcclIbHca.VARIABLE, NcclIbHca.format(chosen.portIds())));
  }

  private RdmaHost only(List<String> ids) {
    return host.narrow(DeviceFilter.only(ids.toArray(String[]::new)));
  }
}
