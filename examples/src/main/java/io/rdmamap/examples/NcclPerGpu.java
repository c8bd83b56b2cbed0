package io.rdmamap.examples;

import io.rdmamap.Answer;
import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciAddress;
import io.rdmamap.placement.Endpoint;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.placement.NcclIbHca;
import io.rdmamap.placement.Rails;
import io.rdmamap.placement.Topology;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints the variables that tie each GPU's NCCL process to its nearest rails. */
public final class NcclPerGpu {
  private NcclPerGpu() {}

  public static void main(String[] args) {
    variables(RdmaDevices.host()).forEach((gpu, values) -> System.out.println(gpu + " " + values));
  }

  static Map<PciAddress, Map<String, String>> variables(RdmaHost host) {
    Inventory inventory = Answer.of(host, RdmaHost::inventory).requireComplete();
    Endpoints endpoints = host.endpoints(inventory);
    Map<PciAddress, Map<String, String>> byGpu = new LinkedHashMap<>();
    Rails rails = Rails.of(inventory.devices(), host.filter());
    var assigned =
        Topology.ofRails(rails).assign(Answer.of(host, RdmaHost::gpus).requireComplete());
    for (PciAddress gpu : assigned.keySet()) {
      Map<String, String> variables = new LinkedHashMap<>();
      rails.ncclIbHca(assigned.get(gpu)).ifPresent(hca -> variables.put(NcclIbHca.VARIABLE, hca));
      // NCCL takes one index for all its ports, so set it only if they agree.
      List<Integer> indexes =
          assigned.get(gpu).stream()
              .flatMap(port -> endpoints.onPort(port).first().stream())
              .filter(endpoint -> endpoint.gid().ipAddress().isPresent())
              .map(Endpoint::gidIndex)
              .distinct()
              .toList();
      if (indexes.size() == 1) {
        variables.put("NCCL_IB_GID_INDEX", indexes.get(0).toString());
      }
      byGpu.put(gpu, variables);
    }
    return byGpu;
  }
}
