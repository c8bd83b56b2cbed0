package io.rdmamap.fabric;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;

/** What this host's cables are plugged into. */
@AutoValue
public abstract class LocalLinks {
  LocalLinks() {}

  static LocalLinks create(Map<PortId, FabricLink> links, Collection<Problem> problems) {
    return new AutoValue_LocalLinks(
        ImmutableSortedMap.copyOf(links), ImmutableList.copyOf(problems));
  }

  /** The link of each active InfiniBand port. Its {@code a} is that port, and {@code b} is far. */
  public abstract ImmutableSortedMap<PortId, FabricLink> links();

  /** Why ports are missing, or links have no rate. */
  public abstract ImmutableList<Problem> problems();

  /** Returns both ends of every link, for {@link Fabric#counters(Collection)}. */
  public final ImmutableList<NodePort> ends() {
    return links().values().stream()
        .flatMap(link -> Stream.of(link.a().id(), link.b().id()))
        .distinct()
        .collect(toImmutableList());
  }
}
