package io.rdmamap.netlink.internal.message;

import java.io.IOException;
import java.time.Duration;

/** Carries datagrams to and from the kernel. One thread uses it at a time. */
public interface NetlinkSocket extends AutoCloseable {
  /** What {@link #receive} returns when nothing came in time. */
  int TIMED_OUT = -1;

  void send(byte[] datagram) throws IOException;

  /**
   * Waits for one datagram and copies as much of it as fits to the start of the buffer.
   *
   * @return the datagram's whole length, even if that exceeds the buffer's, or {@link #TIMED_OUT}
   */
  int receive(byte[] buffer, Duration timeout) throws IOException;

  @Override
  void close();
}
