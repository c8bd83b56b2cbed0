package io.rdmamap.ethtool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.sun.jna.Pointer;
import io.rdmamap.ethtool.EthtoolException.Reason;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Statistics by {@code SIOCETHTOOL}.
 *
 * <p>The count, the names and the values take separate calls, and the set may change between any
 * two. An older kernel then writes past the announced count; a newer one succeeds with a count of
 * 0. The names may also change while their count does not. So the names are read on both sides of
 * the values, into a guarded buffer, and any disagreement starts the exchange again.
 */
final class IoctlSource extends LiveSource {
  static final int GSSET_INFO = 0x37;
  static final int GSTRINGS = 0x1b;
  static final int GSTATS = 0x1d;
  static final int MAX_ATTEMPTS = 32;

  private static final int STATISTICS_SET = 1;
  private static final int STRING_BYTES = 32;
  private static final int STRINGS_OFFSET = 12;
  private static final int VALUES_OFFSET = 8;
  private static final int MAX_COUNT = Statistics.MAX_TEXT_BYTES / STRING_BYTES;

  /** The calls on one interface. */
  interface Channel extends AutoCloseable {
    /** Runs the command at the start of the block, and returns 0 or the errno. */
    int ethtool(GuardedBuffer block);

    Optional<Identity> identity();

    @Override
    void close();
  }

  private final Function<String, Channel> channels;

  IoctlSource(Function<String, Channel> channels) {
    this.channels = channels;
  }

  static EthtoolSource create() {
    return new IoctlSource(InterfaceSocket::new);
  }

  @Override
  Optional<Identity> identity(String netdev) {
    try (Channel channel = channels.apply(netdev)) {
      return channel.identity();
    }
  }

  @Override
  public Statistics statistics(String netdev) {
    try (Channel channel = channels.apply(netdev);
        var exchange = new Exchange(netdev, channel)) {
      for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        Statistics statistics = exchange.attempt();
        if (statistics != null) {
          return statistics;
        }
      }
    }
    throw new EthtoolException(
        Reason.FAILED,
        "the set of statistics of "
            + netdev
            + " changed during each of "
            + MAX_ATTEMPTS
            + " reads");
  }

  @Override
  public String toString() {
    return "ioctl";
  }

  /** One read. Its steps return null where the set changed under them. */
  private static final class Exchange implements AutoCloseable {
    private final String netdev;
    private final Channel channel;
    private GuardedBuffer buffer = new GuardedBuffer(0);

    Exchange(String netdev, Channel channel) {
      this.netdev = netdev;
      this.channel = channel;
    }

    @Nullable Statistics attempt() {
      Integer count = count();
      if (count == null) {
        return null;
      }
      int needed = STRINGS_OFFSET + count * STRING_BYTES;
      if (needed > buffer.capacity()) {
        var larger = new GuardedBuffer(needed);
        buffer.close();
        buffer = larger;
      }
      byte[] names = names(count);
      long[] values = names == null ? null : values(count);
      if (names == null || values == null || !Arrays.equals(names, names(count))) {
        return null;
      }
      var entries = ImmutableList.<Statistic>builderWithExpectedSize(count);
      for (int i = 0; i < count; i++) {
        entries.add(new Statistic(name(names, i * STRING_BYTES), values[i]));
      }
      return Statistics.of(entries.build());
    }

    private @Nullable Integer count() {
      Pointer block = buffer.pointer();
      block.write(0, new int[] {GSSET_INFO, 0, 0, 0, 0}, 0, 5);
      block.setLong(8, 1L << STATISTICS_SET);
      if (!call()) {
        return null;
      }
      int count = block.getInt(16);
      if (block.getLong(8) == 0 || count == 0) {
        throw EthtoolException.noStatistics(netdev);
      }
      if (count < 0 || count > MAX_COUNT) {
        throw EthtoolException.tooLarge(
            "the list of " + Integer.toUnsignedString(count) + " names of " + netdev);
      }
      return count;
    }

    private byte @Nullable [] names(int count) {
      Pointer block = buffer.pointer();
      block.write(0, new int[] {GSTRINGS, STATISTICS_SET, count}, 0, 3);
      return call() && block.getInt(8) == count
          ? block.getByteArray(STRINGS_OFFSET, count * STRING_BYTES)
          : null;
    }

    private long @Nullable [] values(int count) {
      Pointer block = buffer.pointer();
      block.write(0, new int[] {GSTATS, count}, 0, 2);
      return call() && block.getInt(4) == count ? block.getLongArray(VALUES_OFFSET, count) : null;
    }

    /** False if the call is worth repeating. */
    private boolean call() {
      int errno = channel.ethtool(buffer);
      return switch (errno) {
        case 0 -> true;
        case Libc.EFAULT, Libc.EINTR -> false;
        case Libc.ENODEV -> throw EthtoolException.noSuchInterface(netdev, null);
        case Libc.EOPNOTSUPP -> throw EthtoolException.noStatistics(netdev);
        default -> throw Libc.failure("the ethtool ioctl failed on " + netdev, errno);
      };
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
