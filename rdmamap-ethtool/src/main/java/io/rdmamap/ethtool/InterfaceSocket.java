package io.rdmamap.ethtool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Memory;
import com.sun.jna.NativeLong;
import java.util.HexFormat;
import java.util.Optional;

/** An unbound socket and a {@code struct ifreq}, for ioctls on one interface. Nothing is sent. */
final class InterfaceSocket implements IoctlSource.Channel {
  private static final int AF_UNIX = 1;
  private static final int AF_INET = 2;
  private static final int SOCK_DGRAM_CLOEXEC = 2 | 0x80000;

  private static final int SIOCGIFHWADDR = 0x8927;
  private static final int SIOCGIFINDEX = 0x8933;
  private static final int SIOCETHTOOL = 0x8946;

  private static final int IFREQ_BYTES = 40;
  private static final int UNION = LiveSource.NAME_BYTES;

  private final Memory request = new Memory(IFREQ_BYTES);
  private final int fd;

  InterfaceSocket(String netdev) {
    LiveSource.checkName(netdev);
    byte[] name = netdev.getBytes(UTF_8);
    request.clear();
    request.write(0, name, 0, name.length);
    int inet = Libc.socket(AF_INET, SOCK_DGRAM_CLOEXEC, 0);
    // A service may be denied IP sockets (RestrictAddressFamilies); any family will do.
    fd = inet >= 0 ? inet : Libc.socket(AF_UNIX, SOCK_DGRAM_CLOEXEC, 0);
    if (fd < 0) {
      throw Libc.failure("cannot open a socket for the ethtool ioctl", Libc.errno());
    }
  }

  @Override
  public int ethtool(GuardedBuffer block) {
    request.setPointer(UNION, block.pointer());
    return ioctl(SIOCETHTOOL);
  }

  @Override
  public Optional<LiveSource.Identity> identity() {
    if (!found(ioctl(SIOCGIFINDEX))) {
      return Optional.empty();
    }
    int index = request.getInt(UNION);
    request.setMemory(UNION, IFREQ_BYTES - UNION, (byte) 0);
    if (!found(ioctl(SIOCGIFHWADDR))) {
      return Optional.empty();
    }
    byte[] address = request.getByteArray(UNION + Short.BYTES, 6);
    return Optional.of(
        new LiveSource.Identity(index, HexFormat.ofDelimiter(":").formatHex(address)));
  }

  private static boolean found(int errno) {
    if (errno != 0 && errno != Libc.ENODEV) {
      throw Libc.failure("cannot identify a local interface", errno);
    }
    return errno == 0;
  }

  private int ioctl(int command) {
    return Libc.ioctl(fd, new NativeLong(command), request) < 0 ? Libc.errno() : 0;
  }

  @Override
  public void close() {
    Libc.close(fd);
    request.close();
  }
}
