package io.rdmamap.fabric.internal;

import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A Get to a performance agent. CounterSelect stays 0: only a Set would act on it. */
final class PerformanceRequest<T> extends Request<T> {
  private static final int DATA = 64;
  private static final int PORT_SELECT = DATA + 1;
  private static final int NO_PORT = -1;

  private final int port;
  private final boolean mustEcho;
  private final Function<ByteBuffer, T> decoder;

  /** Asks about the agent as a whole. */
  PerformanceRequest(int attribute, Function<ByteBuffer, T> decoder) {
    this(attribute, NO_PORT, false, decoder);
  }

  /**
   * Asks about a port. A switch must name it in its reply. An adapter's LID already tells the port,
   * and mlx5 leaves the field 0.
   */
  PerformanceRequest(int attribute, int port, boolean ofSwitch, Function<ByteBuffer, T> decoder) {
    super(Service.PERFORMANCE, GET, attribute);
    this.port = port;
    this.mustEcho = ofSwitch;
    this.decoder = decoder;
  }

  @Override
  void fill(ByteBuffer mad) {
    if (port != NO_PORT) {
      mad.put(PORT_SELECT, (byte) port);
    }
  }

  @Override
  @Nullable T decode(ByteBuffer reply) {
    if (reply.limit() < SIZE) {
      return null;
    }
    int echo = Byte.toUnsignedInt(reply.get(PORT_SELECT));
    return port == NO_PORT || echo == port || (echo == 0 && !mustEcho)
        ? decoder.apply(reply.slice(DATA, SIZE - DATA))
        : null;
  }
}
