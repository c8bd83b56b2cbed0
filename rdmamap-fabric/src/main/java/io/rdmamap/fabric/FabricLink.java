package io.rdmamap.fabric;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One cable whose link is up.
 *
 * @param a one end: the adapter, if only one end is an adapter's
 * @param b the other end
 * @param state the less advanced of the ends' states. A sweep does not ask, and leaves it unknown.
 * @param rate the width and speed at which it runs. A sweep does not ask. FDR10 shows as QDR.
 * @param bestRate the greatest width and speed that both ends support. The cable itself may not.
 */
public record FabricLink(
    End a, End b, PortState state, Optional<LinkRate> rate, Optional<LinkRate> bestRate) {
  /** A physical port of an adapter or switch. */
  public record End(FabricNode node, int port) {
    /** Returns its name in counter snapshots, where the device's name is the node GUID. */
    public PortId id() {
      return key().portId();
    }

    NodePort key() {
      return new NodePort(node.nodeGuid(), port);
    }

    /** Returns words such as {@code port 3 of "leaf1" (0002:c904:0000:0001)}. */
    @Override
    public String toString() {
      return "port " + port + " of " + node;
    }
  }

  /** Returns whether it is known to run below {@link #bestRate()}. */
  public boolean isSlow() {
    return rate().isPresent()
        && bestRate().isPresent()
        && rate().get().bitsPerSecond() < bestRate().get().bitsPerSecond();
  }

  /** Returns both ends of these links, for {@link Fabric#counters(Collection)}. */
  public static ImmutableList<PortId> endsOf(Collection<FabricLink> links) {
    return links.stream()
        .flatMap(link -> Stream.of(link.a.id(), link.b.id()))
        .distinct()
        .collect(toImmutableList());
  }

  FabricLink reversed() {
    return new FabricLink(b, a, state, rate, bestRate);
  }

  @Override
  public String toString() {
    return a() + " to " + b() + rate().map(rate -> " at " + rate).orElse("");
  }
}
