package io.rdmamap.fabric.internal;

import io.rdmamap.device.CharDevice;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Carries MADs through any number of local ports. One thread uses it at a time. */
public interface MadTransport extends AutoCloseable {
  /** The way out through one local port. */
  interface Channel {
    /**
     * Sends a request once. Its reply comes from {@link #receive}, or else word that it timed out.
     */
    void send(Route route, byte[] mad, int timeoutMillis) throws IOException;
  }

  /**
   * What came back.
   *
   * @param lid the sender of a reply
   * @param mad a whole reply, however long, or the header of a request that timed out
   */
  record Datagram(Channel channel, int lid, boolean timedOut, ByteBuffer mad) {}

  /** A port of this host, with the name of its umad node if it has one. */
  record Port(PortId id, Optional<Guid> nodeGuid, Optional<String> node) {
    public static Port of(RdmaDevice device, int number) {
      return new Port(
          new PortId(device.name(), number),
          device.nodeGuid(),
          device.charDevices().stream()
              .filter(each -> each.kind() == CharDevice.Kind.UMAD)
              .filter(each -> each.port().equals(OptionalInt.of(number)))
              .map(CharDevice::name)
              .findFirst());
    }
  }

  /**
   * Returns the channel of a port: the same one for as long as it works.
   *
   * @throws io.rdmamap.device.RdmaException if the port cannot be used
   */
  Channel attach(Port port);

  /** Returns the next datagram of any channel. It may return null before the wait is over. */
  @Nullable Datagram receive(long waitNanos);

  /** Returns the monotonic time in which waits pass. */
  long nanos();

  @Override
  void close();
}
