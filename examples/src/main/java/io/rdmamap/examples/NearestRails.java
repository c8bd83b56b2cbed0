package io.rdmamap.examples;

import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciAddress;
import io.rdmamap.placement.Rails;
import io.rdmamap.placement.Topology;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gives each GPU its value of NCCL_IB_HCA. {@link NcclPerGpu} adds the GID index. */
public final class NearestRails {
  private NearestRails() {}

  static Map<PciAddress, String> byGpu(RdmaHost host) {
    Rails rails = Rails.of(Answer.of(host, RdmaHost::devices).requireComplete(), host.filter());
    var assigned =
        Topology.ofRails(rails).assign(Answer.of(host, RdmaHost::gpus).requireComplete());
    Map<PciAddress, String> ncclIbHca = new LinkedHashMap<>();
    for (PciAddress gpu : assigned.keySet()) {
      rails.ncclIbHca(assigned.get(gpu)).ifPresent(value -> ncclIbHca.put(gpu, value));
    }
    return ncclIbHca;
  }
}
