package io.rdmamap.netlink.internal.kernel;

import io.rdmamap.internal.cable.CableSource.Link;
import io.rdmamap.netlink.internal.message.Attributes;
import io.rdmamap.netlink.internal.message.Query;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The queries about a cable and their replies, with numbers from {@code ethtool_netlink.h}. */
final class EthtoolNl {
  static final String FAMILY = "ethtool";

  private static final byte LINKSTATE_GET = 6;
  private static final byte FEC_GET = 29;
  private static final byte MODULE_EEPROM_GET = 31;

  private static final int HEADER = 1;
  private static final int COMPACT_BITSETS = 1;
  private static final int WITH_STATISTICS = 4;

  /** By the number of the mode's link-mode bit. */
  private static final Map<Long, String> FEC_MODES =
      Map.of(49L, "Off", 50L, "RS", 51L, "BaseR", 74L, "LLRS");

  /** A row for each state: its name, and then its substates from 1. */
  private static final List<List<String>> DOWN_REASONS =
      List.of(
          List.of(
              "autonegotiation failed",
              "no partner detected",
              "no acknowledgement received",
              "the next-page exchange failed",
              "no partner detected at the forced speed",
              "the FEC modes differ",
              "no speed in common"),
          List.of(
              "link training failed",
              "no frame lock",
              "it timed out",
              "the partner's receiver is not ready",
              "remote fault"),
          List.of(
              "logical mismatch",
              "no block lock",
              "no alignment marker lock",
              "the lanes are not aligned",
              "BaseR FEC is not locked",
              "RS FEC is not locked"),
          List.of(
              "bad signal integrity",
              "many physical errors",
              "unsupported rate",
              "the reference clock is lost",
              "loss of signal"),
          List.of("no cable"),
          List.of("cable issue", "unsupported cable", "the cable test failed"),
          List.of("the module's EEPROM cannot be read"),
          List.of("calibration failed"),
          List.of("power budget exceeded"),
          List.of("the module is overheated"),
          List.of("module issue", "the CMIS module is not ready"));

  private EthtoolNl() {}

  /** Kernels before 6.2 refuse a request for this one's statistics. */
  static Query linkQuery(int family, int index, boolean withStatistics) {
    return query(family, LINKSTATE_GET, index, withStatistics ? WITH_STATISTICS : 0);
  }

  static Link link(Attributes reply) {
    reply.indexed();
    Optional<Boolean> up = reply.has(2) ? Optional.of(reply.u8() != 0) : Optional.empty();
    Optional<String> reason =
        reply.has(5)
            ? Optional.of(reason(reply.u8(), reply.has(6) ? reply.u8() : 0))
            : Optional.empty();
    return new Link(up, reason, reply.optionalU32(7));
  }

  private static String reason(int state, int substate) {
    List<String> row =
        state < DOWN_REASONS.size() ? DOWN_REASONS.get(state) : List.of("state " + state);
    return substate == 0
        ? row.get(0)
        : row.get(0)
            + " ("
            + (substate < row.size() ? row.get(substate) : "substate " + substate)
            + ")";
  }

  static Query fecQuery(int family, int index) {
    return query(family, FEC_GET, index, COMPACT_BITSETS | WITH_STATISTICS);
  }

  static FecCounts fec(Attributes reply) {
    FecCounts counts = new FecCounts();
    reply.indexed();
    if (reply.has(4)) {
      counts.mode(FEC_MODES.getOrDefault(reply.u32(), "mode " + reply.u32()));
    }
    if (reply.has(5)) {
      Attributes arrays = reply.nested().indexed();
      array(arrays, 2, FecCounts.Count.CORRECTED_BLOCKS, counts);
      array(arrays, 3, FecCounts.Count.UNCORRECTABLE_BLOCKS, counts);
      array(arrays, 4, FecCounts.Count.CORRECTED_BITS, counts);
    }
    return counts;
  }

  /** An array has the total and then any lanes, or nothing if the driver lacks the count. */
  private static void array(Attributes arrays, int type, FecCounts.Count count, FecCounts counts) {
    if (arrays.has(type)) {
      LongBuffer values = arrays.struct(0).asLongBuffer();
      for (int lane = 0; lane < values.limit(); lane++) {
        counts.add(count, lane, values.get(lane));
      }
    }
  }

  static Query moduleQuery(int family, int index, int address, int page, int offset, int length) {
    return query(family, MODULE_EEPROM_GET, index, 0)
        .with(2, offset)
        .with(3, length)
        .with(4, new byte[] {(byte) page})
        .with(6, new byte[] {(byte) address});
  }

  static byte[] module(Attributes reply, int most) {
    ByteBuffer data = reply.indexed().require(7, "it has no module data").struct(0);
    byte[] bytes = new byte[Math.min(most, data.remaining())];
    data.get(bytes);
    return bytes;
  }

  /** Asks by index, since a name can pass to another netdev meanwhile. */
  private static Query query(int family, byte command, int index, int flags) {
    return Query.single(family, GenericNetlink.header(command))
        .withNest(HEADER, Query.single(0).with(1, index).with(3, flags));
  }
}
