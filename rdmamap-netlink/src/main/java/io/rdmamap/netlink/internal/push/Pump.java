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
final class Pump implements Runnable {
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

  private Pump(KernelSocket socket, Receiver receiver, Decoder decoder) {
    this.socket = socket;
    this.receiver = receiver;
    this.decoder = decoder;
  }

  static Pump start(String subject, KernelSocket socket, Receiver receiver, Decoder decoder) {
    Pump pump = new Pump(socket, receiver, decoder);
    Thread thread = new Thread(pump, "rdmamap-pushes-" + subject);
    thread.setDaemon(true);
    thread.start();
    return pump;
  }

  /** The thread closes the socket itself, as it may be waiting for a lock that a driver holds. */
  void stop() {
    stopped = true;
    socket.wakeUp();
  }

  @Override
  public void run() {
    try (socket) {
      boolean lost = false;
      while (!stopped) {
        lost = lost ? !drain() : !passOn();
      }
    } catch (IOException | RuntimeException e) {
      receiver.failed(LivePushes.refusal(Problem.Kind.FAILED, e.getMessage(), e));
    }
  }

  /** Returns false if something was lost. */
  private boolean passOn() throws IOException {
    try {
      int length = socket.receive(buffer, LONG_WAIT);
      if (length > 0 && length <= buffer.length) {
        decoder.decode(ByteBuffer.wrap(buffer, 0, length).order(ByteOrder.nativeOrder()));
      }
      return length <= buffer.length;
    } catch (QueryFailure malformed) {
      return false;
    } catch (SystemCallException e) {
      rethrowUnlessOverflow(e);
      return false;
    }
  }

  /**
   * Returns true once the socket is empty. Until then the kernel goes on dropping messages and does
   * not say so again, so a reread that began sooner could miss some.
   */
  private boolean drain() throws IOException {
    try {
      if (socket.receive(buffer, Duration.ZERO) == KernelSocket.TIMED_OUT) {
        receiver.overflow();
        return true;
      }
    } catch (SystemCallException e) {
      rethrowUnlessOverflow(e);
    }
    return false;
  }

  private static void rethrowUnlessOverflow(SystemCallException e) throws SystemCallException {
    if (e.errno() != Errno.ENOBUFS) {
      throw e;
    }
  }
}
