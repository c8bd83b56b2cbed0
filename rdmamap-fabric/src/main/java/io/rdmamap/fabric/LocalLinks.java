package io.rdmamap.fabric;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import java.util.Collection;
import java.util.stream.Stream;

/**
 * What this host's cables are plugged into.
 *
 * @param links the link of each active InfiniBand port. Its {@code a} is that port, and {@code b}
 *     is far.
 * @param problems why ports are missing, or links have no rate
 */
public record LocalLinks(
    ImmutableSortedMap<PortId, FabricLink> links, ImmutableList<Problem> problems) {

  /** Returns both ends of every link, for {@link Fabric#counters(Collection)}. */
  public ImmutableList<NodePort> ends() {
    return links().values().stream()
        .flatMap(link -> Stream.of(link.a().id(), link.b().id()))
        .distinct()
        .collect(toImmutableList());
  }
}
