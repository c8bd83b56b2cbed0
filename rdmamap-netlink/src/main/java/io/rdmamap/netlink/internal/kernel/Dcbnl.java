package io.rdmamap.netlink.internal.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSortedSet;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.message.Query;
import io.rdmamap.netlink.internal.message.QueryFailure;
import io.rdmamap.qos.EtsClass;
import io.rdmamap.qos.NetdevQos;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The IEEE query and its reply, with numbers from the kernel's {@code linux/dcbnl.h}. */
public final class Dcbnl {
  private static final int RTM_GETDCB = 78;
  private static final byte IEEE_GET = 21;

  // Attributes of a message.
  private static final int IFNAME = 1;
  private static final int IEEE = 13;
  private static final int DCBX = 14;
  private static final int DCBX_HOST = 1;
  private static final int DCBX_FIRMWARE = 2;

  // Attributes inside IEEE.
  private static final int ETS = 1;
  private static final int PFC = 2;
  private static final int APP_TABLE = 3;
  private static final int MAX_RATE = 7;
  private static final int TRUST_TABLE = 11;

  // Selectors of the application and trust tables.
  private static final int ETHER_TYPE = 1;
  private static final int UDP_PORT = 3;
  private static final int ANY_PORT = 4;
  private static final int DSCP = 5;
  private static final int PCP = 255;

  private static final int ROCE_V1_ETHER_TYPE = 0x8915;
  private static final int ROCE_V2_PORT = 4791;
  private static final int PRIORITIES = 8;

  // Offsets in struct ieee_ets of its arrays of eight bytes.
  private static final int SHARE_BY_CLASS = 3;
  private static final int ALGORITHM_BY_CLASS = 19;
  private static final int CLASS_BY_PRIORITY = 27;

  private Dcbnl() {}

  /** Returns the query about one netdev. There is no dump. */
  public static Query query(String netdev) {
    return Query.single(RTM_GETDCB, new byte[] {0, IEEE_GET, 0, 0})
        .with(IFNAME, (netdev + "\0").getBytes(UTF_8));
  }

  /** Adds what a reply says. The kernel leaves out whatever the driver lacks, or failed to give. */
  public static void decode(Attributes reply, NetdevQos.Builder qos) {
    boolean answered = false;
    while (reply.next()) {
      if (reply.type() == DCBX && (reply.u8() & (DCBX_HOST | DCBX_FIRMWARE)) != 0) {
        qos.managedByFirmware((reply.u8() & DCBX_HOST) == 0);
      } else if (reply.type() == IEEE) {
        ieee(reply.nested(), qos);
        answered = true;
      }
    }
    if (!answered) {
      throw QueryFailure.malformed("it has no IEEE settings");
    }
  }

  private static void ieee(Attributes all, NetdevQos.Builder qos) {
    ByteBuffer ets = null;
    ByteBuffer maxRates = null;
    Optional<NetdevQos.Trust> trust = Optional.empty();
    Map<Integer, Integer> dscps = Map.of();
    while (all.next()) {
      switch (all.type()) {
        case ETS -> ets = all.struct(CLASS_BY_PRIORITY + PRIORITIES);
        case MAX_RATE -> maxRates = all.struct(PRIORITIES * Long.BYTES);
        case PFC -> {
          ByteBuffer pfc = all.struct(6);
          qos.pfcPriorities(priorities(priority -> (pfc.get(1) >> priority & 1) != 0));
          qos.pfcDelay(pfc.getChar(4));
        }
        case APP_TABLE -> dscps = applications(all.nested(), qos);
        case TRUST_TABLE -> trust = firstTrusted(all.nested());
        default -> {}
      }
    }
    qos.dscpToPriority(dscps);
    // Few drivers have a trust table. The others trust DSCP while they have a map for it.
    qos.trust(trust.orElse(dscps.isEmpty() ? NetdevQos.Trust.PCP : NetdevQos.Trust.DSCP));
    if (ets != null) {
      qos.etsClasses(classes(ets, maxRates));
    }
  }

  /** Returns the DSCP map. Of several entries for one thing, drivers take the highest priority. */
  private static Map<Integer, Integer> applications(Attributes table, NetdevQos.Builder qos) {
    Map<Integer, Integer> dscps = new HashMap<>();
    int fallback = -1;
    int roceV1 = -1;
    int roceV2 = -1;
    while (table.next()) {
      ByteBuffer entry = table.struct(4);
      int selector = Byte.toUnsignedInt(entry.get(0));
      int priority = Byte.toUnsignedInt(entry.get(1));
      int value = entry.getChar(2);
      if (priority >= PRIORITIES) {
        continue; // The older CEE standard shares the table, and keeps a mask there.
      }
      if (selector == DSCP && value < 64) {
        dscps.merge(value, priority, Math::max);
      } else if (selector == ETHER_TYPE && value == 0) {
        fallback = Math.max(fallback, priority);
      } else if (selector == ETHER_TYPE && value == ROCE_V1_ETHER_TYPE) {
        roceV1 = Math.max(roceV1, priority);
      } else if ((selector == UDP_PORT || selector == ANY_PORT) && value == ROCE_V2_PORT) {
        roceV2 = Math.max(roceV2, priority);
      }
    }
    if (fallback >= 0) {
      qos.defaultPriority(fallback);
    }
    if (roceV2 >= 0 || roceV1 >= 0) {
      qos.rocePriority(roceV2 >= 0 ? roceV2 : roceV1);
    }
    return dscps;
  }

  private static Optional<NetdevQos.Trust> firstTrusted(Attributes table) {
    while (table.next()) {
      if (table.u8() == DSCP || table.u8() == PCP) {
        return Optional.of(table.u8() == DSCP ? NetdevQos.Trust.DSCP : NetdevQos.Trust.PCP);
      }
    }
    return Optional.empty();
  }

  private static List<EtsClass> classes(ByteBuffer ets, @Nullable ByteBuffer maxRates) {
    List<EtsClass> classes = new ArrayList<>();
    for (int each = 0; each < PRIORITIES; each++) {
      int number = each;
      List<Integer> carried = priorities(p -> ets.get(CLASS_BY_PRIORITY + p) == number);
      long kilobits = maxRates == null ? 0 : maxRates.getLong(number * Long.BYTES);
      boolean limited = kilobits > 0 && kilobits < 1L << 48; // more is a driver's "no limit"
      if (!carried.isEmpty()) {
        classes.add(
            new EtsClass(
                number,
                ImmutableSortedSet.copyOf(carried),
                algorithm(Byte.toUnsignedInt(ets.get(ALGORITHM_BY_CLASS + number))),
                Byte.toUnsignedInt(ets.get(SHARE_BY_CLASS + number)),
                limited ? OptionalLong.of(kilobits * 1000) : OptionalLong.empty()));
      }
    }
    return classes;
  }

  private static EtsClass.Algorithm algorithm(int code) {
    return switch (code) {
      case 0 -> EtsClass.Algorithm.STRICT;
      case 1 -> EtsClass.Algorithm.CREDIT_BASED;
      case 2 -> EtsClass.Algorithm.ETS;
      case 255 -> EtsClass.Algorithm.VENDOR;
      default -> EtsClass.Algorithm.UNKNOWN;
    };
  }

  private static List<Integer> priorities(IntPredicate wanted) {
    return IntStream.range(0, PRIORITIES).filter(wanted).boxed().toList();
  }
}
