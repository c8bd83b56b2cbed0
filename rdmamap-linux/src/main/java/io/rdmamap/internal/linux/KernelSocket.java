package io.rdmamap.internal.linux;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A netlink socket of any protocol, in the network namespace of the thread that opened it. It is
 * connected to the kernel, so no other process can send to it. It knows no wire format.
 *
 * <p>Thread-safe; sends and receives take turns.
 */
public final class KernelSocket implements AutoCloseable {
  /** NETLINK_ROUTE: netdevs, addresses and DCB. */
  public static final int ROUTE = 0;

  /** NETLINK_KOBJECT_UEVENT: devices that come, go or are renamed. */
  public static final int UEVENT = 15;

  /** Generic netlink, whose families include ethtool and devlink. */
  public static final int GENERIC = 16;

  /** NETLINK_RDMA. Opening it makes the kernel load {@code ib_core}. */
  public static final int RDMA = 20;

  /** What {@link #receive} returns when nothing came in time. */
  public static final int TIMED_OUT = -1;

  /** What {@link #receive} returns after {@link #wakeUp}. */
  public static final int WOKEN = -2;

  private static final short AF_NETLINK = 16;
  private static final int SOCK_RAW = 3;
  private static final int SOL_NETLINK = 270;
  private static final int ADD_MEMBERSHIP = 1;
  private static final int MSG_TRUNC = 0x20;

  private final Descriptor socket;
  private final Object io = new Object();
  private final AtomicBoolean woken = new AtomicBoolean();
  private volatile boolean closed;

  /** An eventfd, made by the first receive that has to wait. Guarded by {@code alarmLock}. */
  private @Nullable Descriptor alarm;

  private final Object alarmLock = new Object();

  private KernelSocket(Descriptor socket) {
    this.socket = socket;
  }

  /**
   * Opens a socket that also gets the messages of these multicast groups.
   *
   * @param groups numbers from 1, not masks
   * @throws SystemCallException with EPROTONOSUPPORT if the kernel lacks the protocol, and EINVAL
   *     if it lacks a group
   */
  public static KernelSocket open(int protocol, int... groups) throws SystemCallException {
    Descriptor socket = Descriptor.socket(AF_NETLINK, SOCK_RAW, protocol);
    try {
      byte[] kernel = struct(12).putShort(AF_NETLINK).array();
      Libc.CONNECT.call(socket.fd(), socket.copyIn(kernel, kernel.length), kernel.length);
      for (int group : groups) {
        long number = socket.copyIn(struct(Integer.BYTES).putInt(group).array(), Integer.BYTES);
        Libc.SETSOCKOPT.call(socket.fd(), SOL_NETLINK, ADD_MEMBERSHIP, number, Integer.BYTES);
      }
      return new KernelSocket(socket);
    } catch (SystemCallException e) {
      socket.close();
      throw e;
    }
  }

  /** Sends one datagram. The kernel does what it asks before this returns. */
  public void send(byte[] datagram) throws IOException {
    synchronized (io) {
      checkOpen();
      Libc.SEND.call(socket.fd(), socket.copyIn(datagram, datagram.length), datagram.length, 0);
    }
  }

  /**
   * Waits for one datagram and copies as much of it as fits to the start of the buffer.
   *
   * @return the datagram's whole length, even if that exceeds the buffer's; {@link #TIMED_OUT}; or
   *     {@link #WOKEN}
   * @throws SystemCallException with ENOBUFS if multicast messages were lost; later ones arrive
   * @throws ClosedChannelException if the socket is closed, before or during the wait
   */
  public int receive(byte[] buffer, Duration timeout) throws IOException {
    long start = System.nanoTime();
    long limit = Math.max(0, NANOSECONDS.convert(timeout));
    synchronized (io) {
      while (true) {
        // Closing wakes us too, and has set its own flag by then.
        boolean wasWoken = woken.getAndSet(false);
        checkOpen();
        if (wasWoken) {
          return WOKEN;
        }
        int length = socket.read(Libc.RECV, buffer, MSG_TRUNC);
        if (length != Descriptor.NOTHING) {
          return length;
        }
        long left = limit - (System.nanoTime() - start);
        if (left <= 0) {
          return TIMED_OUT;
        }
        await(Duration.ofNanos(left));
      }
    }
  }

  private void await(Duration timeout) throws SystemCallException {
    List<Descriptor> watched;
    synchronized (alarmLock) {
      if (alarm == null) {
        alarm =
            Descriptor.create(
                NativeMemory.allocate(0), Libc.EVENTFD, 0, Descriptor.NONBLOCK_CLOEXEC);
      }
      alarm.read(new byte[Long.BYTES]);
      watched = List.of(socket, alarm);
    }
    // Whoever sets either flag after this test rings the alarm after it was silenced.
    if (!woken.get() && !closed) {
      Descriptor.awaitAny(watched, timeout);
    }
  }

  /** Makes the receive in progress, or else the next one, return {@link #WOKEN}. */
  public void wakeUp() {
    woken.set(true);
    synchronized (alarmLock) {
      if (alarm != null) {
        try {
          alarm.write(struct(Long.BYTES).putLong(1).array(), Long.BYTES);
        } catch (SystemCallException e) {
          throw new IllegalStateException("an eventfd that is not full refused a write", e);
        }
      }
    }
  }

  /** Ends any receive in progress, and closes the socket. */
  @Override
  public void close() {
    closed = true;
    wakeUp();
    synchronized (io) {
      socket.close();
      synchronized (alarmLock) {
        if (alarm != null) {
          alarm.close();
          alarm = null;
        }
      }
    }
  }

  private void checkOpen() throws ClosedChannelException {
    if (closed) {
      throw new ClosedChannelException();
    }
  }

  private static ByteBuffer struct(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
  }
}
