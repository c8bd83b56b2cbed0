package io.rdmamap.netlink.internal.nldev;

import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.CmAddress.Family;
import io.rdmamap.netlink.internal.message.Attributes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Decodes the {@code sockaddr} of an rdma_cm ID. */
public final class SocketAddresses {
  /** The constructor of {@link CmAddress}, which is not public. */
  public interface Factory {
    CmAddress create(Family family, long high, long low, long service, int zone);
  }

  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;
  private static final int AF_IB = 27;

  private SocketAddresses() {}

  /** Returns null if the family is not one that rdma_cm has today. */
  static @Nullable CmAddress decode(Attributes attribute, Factory factory) {
    return switch (attribute.struct(2).getShort(0)) {
      case AF_INET -> {
        ByteBuffer in = attribute.struct(8).order(ByteOrder.BIG_ENDIAN);
        long mapped = 0xffff_0000_0000L | Integer.toUnsignedLong(in.getInt(4));
        yield factory.create(Family.IPV4, 0, mapped, in.getChar(2), 0);
      }
      case AF_INET6 -> {
        ByteBuffer in = attribute.struct(28);
        int scope = in.getInt(24);
        in.order(ByteOrder.BIG_ENDIAN);
        yield factory.create(Family.IPV6, in.getLong(8), in.getLong(16), in.getChar(2), scope);
      }
      case AF_IB -> {
        ByteBuffer in = attribute.struct(32).order(ByteOrder.BIG_ENDIAN);
        yield factory.create(
            Family.IB, in.getLong(8), in.getLong(16), in.getLong(24), in.getChar(2));
      }
      default -> null;
    };
  }
}
