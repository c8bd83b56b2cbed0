package io.rdmamap.fabric.internal;

import io.rdmamap.device.RdmaDevice;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Carries MADs through any number of local ports. One thread uses it at a time. */
public interface MadTransport extends AutoCloseable {
  /** The way out through one local port. */
  interface Channel {
    /**
     * Sends a request once. Its reply comes from {@link #receive}, or else word that it timed out.
     */
    void send(int lid, byte[] mad, int timeoutMillis) throws IOException;
  }

  /**
   * What came back.
   *
   * @param lid the sender of a reply
   * @param mad a whole reply, however long, or the header of a request that timed out
   */
  record Datagram(Channel channel, int lid, boolean timedOut, ByteBuffer mad) {}

  /**
   * Returns the channel of a port: the same one for as long as it works.
   *
   * @throws io.rdmamap.device.RdmaException if the port cannot be used
   */
  Channel attach(RdmaDevice device, int port);

  /** Returns the next datagram of any channel. It may return null before the wait is over. */
  @Nullable Datagram receive(long waitNanos);

  /** Returns the monotonic time in which waits pass. */
  long nanos();

  @Override
  void close();
}
