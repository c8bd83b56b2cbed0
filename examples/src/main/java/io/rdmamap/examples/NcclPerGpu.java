package io.rdmamap.examples;

import io.rdmamap.Answer;
import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.placement.JobVariables;
import io.rdmamap.placement.Rails;
import io.rdmamap.placement.Topology;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints the variables of each process of a job that runs one on every GPU. */
public final class NcclPerGpu {
  private NcclPerGpu() {}

  public static void main(String[] args) {
    variables(RdmaDevices.host()).forEach((gpu, values) -> System.out.println(gpu + " " + values));
  }

  static Map<PciAddress, Map<String, String>> variables(RdmaHost host) {
    Rails rails = host.rails();
    Endpoints gids = host.endpoints(rails.inventory());
    List<PciFunction> gpus = Answer.of(host, RdmaHost::gpus).requireComplete();
    var assigned = Topology.ofRails(rails).assign(gpus);
    Map<PciAddress, Map<String, String>> byGpu = new LinkedHashMap<>();
    for (PciFunction gpu : gpus) {
      List<PortId> own = assigned.get(gpu.address());
      byGpu.put(gpu.address(), JobVariables.forProcess(own, assigned.values(), rails, gids));
    }
    return byGpu;
  }
}
