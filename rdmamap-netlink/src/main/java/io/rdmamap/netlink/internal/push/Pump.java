package io.rdmamap.netlink.internal.push;

import io.rdmamap.device.Problem;
import io.rdmamap.internal.call.PushSource.Receiver;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.KernelSocket;
import io.rdmamap.internal.linux.SystemCallException;
import io.rdmamap.netlink.internal.message.QueryFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;

/** A thread that waits on one socket, and passes on what arrives. */
final class Pump extends Thread {
  private static final int BUFFER_BYTES = 32 * 1024;
  private static final Duration LONG_WAIT = Duration.ofDays(1);

  interface Decoder {
    void decode(ByteBuffer datagram) throws IOException;
  }

  private final KernelSocket socket;
  private final Receiver receiver;
  private final Decoder decoder;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private volatile boolean stopped;

  Pump(String subject, KernelSocket socket, Receiver receiver, Decoder decoder) {
    super("rdmamap-pushes-" + subject);
    setDaemon(true);
    this.socket = socket;
    this.receiver = receiver;
    this.decoder = decoder;
  }

  /** The thread closes the socket itself, as it may be waiting for a lock that a driver holds. */
  void end() {
    stopped = true;
    socket.wakeUp();
  }

  @Override
  public void run() {
    try (socket) {
      boolean lost = false;
      while (!stopped) {
        try {
          lost = lost ? !drain() : !passOn();
        } catch (QueryFailure malformed) {
          lost = true;
        } catch (SystemCallException e) {
          if (e.errno() != Errno.ENOBUFS) {
            throw e;
          }
          lost = true;
        }
      }
    } catch (IOException | RuntimeException e) {
      receiver.failed(LivePushes.refusal(Problem.Kind.FAILED, e.getMessage(), e));
    }
  }

  /** Returns false if something was lost. */
  private boolean passOn() throws IOException {
    int length = socket.receive(buffer, LONG_WAIT);
    if (length > 0 && length <= buffer.length) {
      decoder.decode(ByteBuffer.wrap(buffer, 0, length).order(ByteOrder.nativeOrder()));
    }
    return length <= buffer.length;
  }

  /**
   * Returns true once the socket is empty. Until then the kernel goes on dropping messages and does
   * not say so again, so a reread that began sooner could miss some.
   */
  private boolean drain() throws IOException {
    boolean empty = socket.receive(buffer, Duration.ZERO) == KernelSocket.TIMED_OUT;
    if (empty) {
      receiver.overflow();
    }
    return empty;
  }
}
