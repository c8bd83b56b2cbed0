package io.rdmamap.netlink;

import static com.google.common.base.Preconditions.checkState;

import com.sun.jna.LastErrorException;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import io.rdmamap.netlink.NetlinkUnavailableException.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;

/**
 * The socket calls, and the only class that knows JNA. It holds a descriptor and no native memory.
 */
final class JnaSocket implements NetlinkSocket {
  private static final short AF_NETLINK = 16;
  private static final int SOCK_RAW = 3;
  private static final int SOCK_CLOEXEC = 0x80000;
  private static final int NETLINK_RDMA = 20;
  private static final int MSG_TRUNC = 0x20;
  private static final int MSG_DONTWAIT = 0x40;
  private static final short POLLIN = 1;

  private static final class Libc {
    static {
      Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    static native int socket(int family, int type, int protocol) throws LastErrorException;

    static native int connect(int fd, byte[] address, int length) throws LastErrorException;

    static native NativeLong send(int fd, byte[] data, NativeLong length, int flags)
        throws LastErrorException;

    static native NativeLong recv(int fd, byte[] data, NativeLong length, int flags)
        throws LastErrorException;

    static native int poll(byte[] descriptors, NativeLong count, int millis)
        throws LastErrorException;

    static native int close(int fd);
  }

  private int fd;

  private JnaSocket(int fd) {
    this.fd = fd;
  }

  static NetlinkSocket open() throws IOException {
    int fd = -1;
    try {
      fd = Libc.socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_RDMA);
      // Once it is connected to the kernel, no other process can send to it.
      byte[] kernel = struct(12).putShort(AF_NETLINK).array();
      Libc.connect(fd, kernel, kernel.length);
      return new JnaSocket(fd);
    } catch (LastErrorException e) {
      if (fd >= 0) {
        Libc.close(fd);
      }
      if (e.getErrorCode() == Errno.EPROTONOSUPPORT) {
        throw new NetlinkUnavailableException(
            Reason.NO_RDMA, "this kernel or sandbox does not have the protocol", e);
      }
      throw failure(e);
    }
  }

  @Override
  public void send(byte[] datagram) throws IOException {
    checkState(fd >= 0, "the socket is closed");
    try {
      Libc.send(fd, datagram, new NativeLong(datagram.length), MSG_DONTWAIT);
    } catch (LastErrorException e) {
      throw failure(e);
    }
  }

  @Override
  public int receive(byte[] buffer, Duration timeout) throws IOException {
    checkState(fd >= 0, "the socket is closed");
    long start = System.nanoTime();
    while (true) {
      try {
        var length = new NativeLong(buffer.length);
        return Libc.recv(fd, buffer, length, MSG_DONTWAIT | MSG_TRUNC).intValue();
      } catch (LastErrorException e) {
        rethrowUnlessTransient(e);
      }
      long millis = timeout.minusNanos(System.nanoTime() - start).toMillis();
      if (millis <= 0) {
        return TIMED_OUT;
      }
      try {
        byte[] descriptor = struct(8).putInt(fd).putShort(POLLIN).array();
        Libc.poll(descriptor, new NativeLong(1), (int) Math.min(millis, Integer.MAX_VALUE));
      } catch (LastErrorException e) {
        rethrowUnlessTransient(e);
      }
    }
  }

  @Override
  public void close() {
    if (fd >= 0) {
      Libc.close(fd);
      fd = -1;
    }
  }

  private static ByteBuffer struct(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
  }

  private static void rethrowUnlessTransient(LastErrorException e) throws IOException {
    if (e.getErrorCode() != Errno.EAGAIN && e.getErrorCode() != Errno.EINTR) {
      throw failure(e);
    }
  }

  private static IOException failure(LastErrorException e) {
    return new IOException(Errno.describe(e.getErrorCode()), e);
  }
}
