package io.rdmamap.placement;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The environment that ties a job's NCCL and UCX to some rails. */
public final class JobVariables {
  private JobVariables() {}

  /**
   * Returns the variables for all of a job's processes on this host. They must all get the same
   * ones, since NCCL knows an adapter by its place in {@code NCCL_IB_HCA}.
   *
   * <p>They are {@code NCCL_IB_HCA}, which is left out on EFA, and {@code UCX_NET_DEVICES}. On RoCE
   * there are also {@code NCCL_IB_GID_INDEX} and {@code UCX_IB_GID_INDEX}, unless the ports differ
   * in index and both libraries find the chosen GIDs by themselves.
   *
   * @param endpoints a search that gives each port's GID, such as {@code host.endpoints()}
   * @throws RdmaException if the variables could not hold the job to these ports and GIDs: there is
   *     no port, one is no usable rail or has a name that a list cannot hold, or the search matches
   *     no one index. Without them, NCCL would take every port.
   */
  public static ImmutableMap<String, String> of(
      Collection<PortId> ports, Rails rails, Endpoints endpoints) {
    if (ports.isEmpty()) {
      throw new RdmaException(
          "the job has no port" + (rails.usable().isEmpty() ? whyNone(rails) : ""));
    }
    ports.forEach(port -> check(port, rails));
    List<PortId> distinct = ports.stream().distinct().toList();
    Optional<String> index = gidIndex(distinct, rails, endpoints).map(String::valueOf);
    ImmutableMap.Builder<String, String> variables = ImmutableMap.builder();
    rails.ncclIbHca(distinct).ifPresent(value -> variables.put(NcclIbHca.VARIABLE, value));
    index.ifPresent(value -> variables.put("NCCL_IB_GID_INDEX", value));
    variables.put(UcxNetDevices.VARIABLE, UcxNetDevices.format(distinct));
    index.ifPresent(value -> variables.put("UCX_IB_GID_INDEX", value));
    return variables.build();
  }

  /**
   * As {@link #of}, for one process of a job. NCCL's variables name all of the job's ports, and
   * NCCL pairs each GPU with one itself. UCX's name only the process's own.
   */
  public static ImmutableMap<String, String> forProcess(
      Collection<PortId> own, Collection<PortId> job, Rails rails, Endpoints endpoints) {
    return ImmutableMap.<String, String>builder()
        .putAll(Maps.filterKeys(of(job, rails, endpoints), name -> name.startsWith("NCCL_")))
        .putAll(Maps.filterKeys(of(own, rails, endpoints), name -> name.startsWith("UCX_")))
        .build();
  }

  private static String whyNone(Rails rails) {
    List<Problem> problems = rails.inventory().problems();
    Stream<?> causes =
        Streams.concat(
            problems.stream().filter(Problem::isHang),
            rails.uses().stream()
                .filter(PortUse::isRail)
                .map(rail -> rail.portId() + ": " + rail.reason()),
            rails.lost().values().stream(),
            problems.stream());
    return causes
        .findFirst()
        .map(cause -> ", and no rail is usable; " + cause)
        .orElse(", and this host shows no rail");
  }

  private static void check(PortId port, Rails rails) {
    PortUse use = rails.use(port).orElse(null);
    String why;
    if (use == null) {
      why =
          rails.inventory().lacks(port, Problem.Aspect.PORTS)
              ? "it could not be read"
              : "there is no such port; the usable rails are " + rails.usable();
    } else if (!use.isRail()) {
      why = "it is no rail, since " + use.reason();
    } else if (!use.isUsable()) {
      why = use.reason();
    } else if (!PortList.canSpell(port)) {
      why = "NCCL_IB_HCA and UCX_NET_DEVICES cannot hold its name; rename it with rdma dev set";
    } else {
      return;
    }
    throw new RdmaException("a job cannot be given " + port + ": " + why);
  }

  /** NCCL and UCX take one index for all their ports. */
  private static Optional<Integer> gidIndex(List<PortId> ports, Rails rails, Endpoints endpoints) {
    Map<PortId, Integer> chosen = new LinkedHashMap<>();
    boolean asByDefault = true;
    for (PortId id : ports) {
      RdmaPort port = rails.inventory().port(id).orElseThrow();
      Endpoints unaided = Endpoints.of(List.of(port), netdev -> List.of());
      Optional<GidEntry> gid = endpoints.onPort(id).first().map(Endpoint::gid);
      if (gid.isEmpty() && !port.gids().isEmpty()) {
        throw new RdmaException("a job cannot be given " + id + ": none of its GIDs matches");
      }
      if (gid.flatMap(GidEntry::ipAddress).isPresent()) {
        chosen.put(id, gid.get().index());
        asByDefault &=
            Stream.of(unaided.using(GidPolicy.ucx()), unaided.using(GidPolicy.nccl(Map.of())))
                .allMatch(search -> search.first().map(Endpoint::gid).equals(gid));
      }
    }
    if (chosen.size() == ports.size() && Set.copyOf(chosen.values()).size() == 1) {
      return chosen.values().stream().findAny();
    } else if (asByDefault) {
      return Optional.empty();
    }
    throw new RdmaException(
        "NCCL and UCX take one GID index for all ports, but the chosen GIDs are at "
            + chosen
            + "; add the addresses to every port in the same order");
  }
}
