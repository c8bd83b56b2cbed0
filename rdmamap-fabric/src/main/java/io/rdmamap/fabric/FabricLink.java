package io.rdmamap.fabric;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PortState;
import java.util.Optional;

/** One cable whose link is up. */
@AutoValue
public abstract class FabricLink {
  /** A physical port of a node. */
  @AutoValue
  public abstract static class End {
    End() {}

    static End create(FabricNode node, int port) {
      return new AutoValue_FabricLink_End(node, port);
    }

    /** The adapter or switch. */
    public abstract FabricNode node();

    /** The port's number. */
    public abstract int port();

    /** Returns the port's identity. */
    public final NodePort id() {
      return new NodePort(node().nodeGuid(), port());
    }

    /** Returns words such as {@code port 3 of "leaf1" (0002:c904:0000:0001)}. */
    @Override
    public final String toString() {
      return "port " + port() + " of " + node();
    }
  }

  FabricLink() {}

  static FabricLink create(
      End a, End b, PortState state, Optional<LinkRate> rate, Optional<LinkRate> bestRate) {
    return new AutoValue_FabricLink(a, b, state, rate, bestRate);
  }

  /** One end: the adapter, if only one end is an adapter's. */
  public abstract End a();

  /** The other end. */
  public abstract End b();

  /** The less advanced of the ends' states. A sweep does not ask, and leaves it unknown. */
  public abstract PortState state();

  /** The width and speed at which it runs. A sweep does not ask. FDR10 shows as QDR. */
  public abstract Optional<LinkRate> rate();

  /** The greatest width and speed that both ends support. The cable itself may not. */
  public abstract Optional<LinkRate> bestRate();

  /** Returns whether it is known to run below {@link #bestRate()}. */
  public final boolean isSlow() {
    return rate().isPresent()
        && bestRate().isPresent()
        && rate().get().bitsPerSecond() < bestRate().get().bitsPerSecond();
  }

  FabricLink reversed() {
    return create(b(), a(), state(), rate(), bestRate());
  }

  @Override
  public final String toString() {
    return a() + " to " + b() + rate().map(rate -> " at " + rate).orElse("");
  }
}
