package io.rdmamap.internal.linux;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.internal.live.NetdevIdentity;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;

/** An unbound socket, for ioctls on one interface of this thread's namespace. Nothing is sent. */
public final class InterfaceSocket implements AutoCloseable {
  private static final int AF_UNIX = 1;
  private static final int AF_INET = 2;
  private static final int SOCK_DGRAM = 2;

  private static final int SIOCGIFHWADDR = 0x8927;
  private static final int SIOCGIFINDEX = 0x8933;
  private static final int SIOCETHTOOL = 0x8946;

  // A struct ifreq is a name, then a union.
  private static final int IFREQ_BYTES = 40;
  private static final int UNION = 16;

  private final byte[] name;
  private final Descriptor socket;

  /** Opens a socket for an interface that need not exist. */
  public InterfaceSocket(String netdev) throws SystemCallException {
    checkArgument(LiveSystem.isNetdevName(netdev), "not the name of an interface: %s", netdev);
    name = netdev.getBytes(UTF_8);
    socket = anySocket();
  }

  /** A service may be denied IP sockets (RestrictAddressFamilies); any family will do. */
  private static Descriptor anySocket() throws SystemCallException {
    try {
      return Descriptor.socket(AF_INET, SOCK_DGRAM, 0);
    } catch (SystemCallException denied) {
      return Descriptor.socket(AF_UNIX, SOCK_DGRAM, 0);
    }
  }

  /** Returns what the kernel says of an interface, whichever namespace {@code /sys} shows. */
  public static Optional<NetdevIdentity> identify(String netdev) throws SystemCallException {
    try (var socket = new InterfaceSocket(netdev)) {
      int index = fields(socket.ask(SIOCGIFINDEX)).getInt(UNION);
      int start = UNION + Short.BYTES; // after the address's family
      byte[] address = Arrays.copyOfRange(socket.ask(SIOCGIFHWADDR), start, start + 6);
      return Optional.of(NetdevIdentity.of(index, address));
    } catch (SystemCallException e) {
      if (e.errno() == Errno.ENODEV) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Runs the ethtool command at the start of the block, which the answer overwrites. */
  public void ethtool(NativeMemory block) throws SystemCallException {
    byte[] request = Arrays.copyOf(name, IFREQ_BYTES);
    if (NativeAccess.binding().wordBytes() == Long.BYTES) {
      fields(request).putLong(UNION, block.address());
    } else {
      fields(request).putInt(UNION, (int) block.address());
    }
    socket.ioctl(SIOCETHTOOL, request);
  }

  private byte[] ask(int command) throws SystemCallException {
    byte[] request = Arrays.copyOf(name, IFREQ_BYTES);
    socket.ioctl(command, request);
    return request;
  }

  private static ByteBuffer fields(byte[] request) {
    return ByteBuffer.wrap(request).order(ByteOrder.nativeOrder());
  }

  @Override
  public void close() {
    socket.close();
  }
}
