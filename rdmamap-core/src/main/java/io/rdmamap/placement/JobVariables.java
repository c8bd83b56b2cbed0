package io.rdmamap.placement;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.PortId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The environment that ties a process's NCCL and UCX to some ports. */
public final class JobVariables {
  private JobVariables() {}

  /**
   * Returns {@code NCCL_IB_HCA} and {@code UCX_NET_DEVICES} for the usable rails among the ports,
   * and nothing if there are none. NCCL and UCX take one GID index for all their ports, so {@code
   * NCCL_IB_GID_INDEX} and {@code UCX_IB_GID_INDEX} are there only for RoCE ports that agree on it.
   */
  public static ImmutableMap<String, String> of(
      Collection<PortId> ports, Rails rails, Endpoints endpoints) {
    List<Optional<Integer>> indexes =
        rails.usable().stream()
            .filter(ports::contains)
            .map(port -> endpoints.onPort(port).first().map(Endpoint::gid))
            .map(gid -> gid.filter(entry -> entry.ipAddress().isPresent()).map(GidEntry::index))
            .distinct()
            .toList();
    Optional<String> index =
        indexes.size() == 1 ? indexes.get(0).map(String::valueOf) : Optional.empty();
    ImmutableMap.Builder<String, String> variables = ImmutableMap.builder();
    rails.ncclIbHca(ports).ifPresent(value -> variables.put(NcclIbHca.VARIABLE, value));
    index.ifPresent(value -> variables.put("NCCL_IB_GID_INDEX", value));
    rails.ucxNetDevices(ports).ifPresent(value -> variables.put(UcxNetDevices.VARIABLE, value));
    index.ifPresent(value -> variables.put("UCX_IB_GID_INDEX", value));
    return variables.build();
  }
}
