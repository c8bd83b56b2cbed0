package io.rdmamap.ethtool.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.InterfaceSocket;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.internal.linux.NativeMemory;
import io.rdmamap.internal.linux.SystemCallException;
import io.rdmamap.internal.live.NetdevIdentity;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Statistics by {@code SIOCETHTOOL}.
 *
 * <p>The count, the names and the values take separate calls, and the set may change between any
 * two. An older kernel then writes past the announced count; a newer one succeeds with a count of
 * 0. The names may also change while their count does not. So the names are read on both sides of
 * the values, into a guarded buffer, and any disagreement starts the exchange again.
 */
final class IoctlSource extends NamespaceSource {
  static final int GSSET_INFO = 0x37;
  static final int GSTRINGS = 0x1b;
  static final int GSTATS = 0x1d;
  static final int MAX_ATTEMPTS = 32;

  private static final int STATISTICS_SET = 1;
  private static final int STRING_BYTES = 32;
  private static final int STRINGS_OFFSET = 12;
  private static final int VALUES_OFFSET = 8;
  private static final int MAX_COUNT = (16 << 20) / STRING_BYTES;

  /** The ioctl: runs the command at the start of a block, which the answer overwrites. */
  interface Ioctl {
    void run(NativeMemory block) throws SystemCallException;
  }

  private IoctlSource() {}

  static EthtoolSource create() {
    try {
      NativeAccess.binding();
    } catch (NativeAccess.Unavailable e) {
      throw new RdmaException(
          Problem.Kind.UNSUPPORTED,
          "the ethtool ioctl needs Linux and JNA or JDK 22: " + e.getMessage(),
          e);
    }
    return new IoctlSource();
  }

  @Override
  Optional<NetdevIdentity> identity(String netdev) {
    checkName(netdev);
    try {
      return InterfaceSocket.identify(netdev);
    } catch (SystemCallException e) {
      throw failure("cannot identify the local " + netdev, e);
    }
  }

  @Override
  public List<Map.Entry<String, Long>> statistics(String netdev) {
    checkName(netdev);
    try (var socket = new InterfaceSocket(netdev)) {
      return read(netdev, socket::ethtool);
    } catch (SystemCallException e) {
      if (e.errno() == Errno.EOPNOTSUPP) {
        return List.of();
      }
      throw e.errno() == Errno.ENODEV
          ? noSuchInterface(netdev, "")
          : failure("the ethtool ioctl failed on " + netdev, e);
    }
  }

  static List<Map.Entry<String, Long>> read(String netdev, Ioctl ioctl) throws SystemCallException {
    try (var exchange = new Exchange(netdev, ioctl)) {
      for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        try {
          return exchange.attempt();
        } catch (SystemCallException e) {
          if (e.errno() != Errno.EFAULT) {
            throw e;
          }
        }
      }
    }
    String reads = "each of " + MAX_ATTEMPTS + " reads";
    throw new RdmaException("the set of statistics of " + netdev + " changed during " + reads);
  }

  private static RdmaException failure(String what, SystemCallException cause) {
    return new RdmaException(Failures.kindOf(cause), what + ": " + cause.getMessage(), cause);
  }

  @Override
  public String toString() {
    return "ioctl";
  }

  /** One read. Its steps throw EFAULT, as the kernel does, if the set changed under them. */
  private static final class Exchange implements AutoCloseable {
    private final String netdev;
    private final Ioctl ioctl;
    private NativeMemory buffer;

    Exchange(String netdev, Ioctl ioctl) throws SystemCallException {
      this.netdev = netdev;
      this.ioctl = ioctl;
      this.buffer = NativeMemory.guarded(0);
    }

    List<Map.Entry<String, Long>> attempt() throws SystemCallException {
      int count = count();
      if (count == 0) {
        return List.of();
      }
      int needed = STRINGS_OFFSET + count * STRING_BYTES;
      if (needed > buffer.bytes().capacity()) {
        var larger = NativeMemory.guarded(needed);
        buffer.close();
        buffer = larger;
      }
      byte[] names = names(count);
      long[] values = values(count);
      unchanged(Arrays.equals(names, names(count)));
      var entries = ImmutableList.<Map.Entry<String, Long>>builderWithExpectedSize(count);
      for (int i = 0; i < count; i++) {
        entries.add(Map.entry(name(names, i * STRING_BYTES), values[i]));
      }
      return entries.build();
    }

    private int count() throws SystemCallException {
      ByteBuffer block = command(GSSET_INFO, 0, 0, 0, 0).putLong(8, 1L << STATISTICS_SET);
      ioctl.run(buffer);
      int count = block.getLong(8) == 0 ? 0 : block.getInt(16);
      if (count < 0 || count > MAX_COUNT) {
        String list = "the list of " + Integer.toUnsignedString(count) + " names of " + netdev;
        throw new RdmaException(
            Problem.Kind.MALFORMED, list + " is over the limit of 16 MiB", null);
      }
      return count;
    }

    private byte[] names(int count) throws SystemCallException {
      ByteBuffer block = command(GSTRINGS, STATISTICS_SET, count);
      ioctl.run(buffer);
      unchanged(block.getInt(8) == count);
      byte[] names = new byte[count * STRING_BYTES];
      block.get(STRINGS_OFFSET, names);
      return names;
    }

    private long[] values(int count) throws SystemCallException {
      ByteBuffer block = command(GSTATS, count);
      ioctl.run(buffer);
      unchanged(block.getInt(4) == count);
      long[] values = new long[count];
      block.position(VALUES_OFFSET).asLongBuffer().get(values);
      return values;
    }

    private ByteBuffer command(int... words) {
      ByteBuffer block = buffer.bytes().clear();
      block.asIntBuffer().put(words);
      return block;
    }

    private static void unchanged(boolean same) throws SystemCallException {
      if (!same) {
        throw new SystemCallException(Errno.EFAULT);
      }
    }

    /** A name may fill its 32 bytes with no NUL, and cxgb4 pads with spaces. */
    private static String name(byte[] names, int start) {
      int length = 0;
      while (length < STRING_BYTES && names[start + length] != 0) {
        length++;
      }
      return new String(names, start, length, UTF_8).strip();
    }

    @Override
    public void close() {
      buffer.close();
    }
  }
}
