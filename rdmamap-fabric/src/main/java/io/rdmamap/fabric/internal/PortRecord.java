package io.rdmamap.fabric.internal;

import io.rdmamap.device.LinkRate;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * The administrator's record of one port's state, width and speed. Widths are bit sets as on the
 * wire; speeds are bit sets over {@link #SPEEDS}.
 *
 * @param hasSecondExtension whether its capability masks vouch for the field that holds XDR
 */
public record PortRecord(
    int lid,
    int port,
    int state,
    int width,
    int widths,
    int speed,
    int speeds,
    boolean hasSecondExtension) {
  private record Speed(String name, int tenthsOfGigabits) {}

  /** Three fields in a row: the first speeds, the extended ones, and the second extension. */
  private static final List<Speed> SPEEDS =
      List.of(
          new Speed("SDR", 25),
          new Speed("DDR", 50),
          new Speed("QDR", 100),
          new Speed("FDR", 140),
          new Speed("EDR", 250),
          new Speed("HDR", 500),
          new Speed("NDR", 1000),
          new Speed("XDR", 2000));

  private static final int[] LANES = {1, 4, 8, 12, 2};
  private static final int UP_TO_4X = 0b10011;
  private static final int ACTIVE = 4;
  private static final int SECOND_EXTENSION = 7;
  private static final int HAS_SECOND_MASK = 1 << 15;
  private static final int HAS_SECOND_EXTENSION = 1 << 11;
  private static final Table<PortRecord> TABLE = new Table<>(0x12, 68, PortRecord::decode);

  public static Request<List<PortRecord>> all() {
    return TABLE.whole();
  }

  public static Request<List<PortRecord>> of(int lid, int port) {
    return TABLE.where(3, record -> record.putShort(0, (short) lid).put(2, (byte) port));
  }

  private static PortRecord decode(ByteBuffer record) {
    ByteBuffer info = record.slice(4, 64);
    return new PortRecord(
        record.getChar(0),
        Byte.toUnsignedInt(record.get(2)),
        info.get(32) & 0xf,
        info.get(31) & 0x1f,
        // 8X and 12X take other cables, so they count only where they are switched on.
        info.get(30) & (info.get(29) | UP_TO_4X) & 0x1f,
        speeds(info.get(35) >> 4, info.get(62) >> 4, info.get(56) >> 5),
        speeds(info.get(32) >> 4, info.get(62), info.get(56) >> 3),
        (info.getInt(20) & HAS_SECOND_MASK) != 0 && (info.getChar(60) & HAS_SECOND_EXTENSION) != 0);
  }

  private static int speeds(int first, int extended, int second) {
    return (first & 0b111) | (extended & 0b1111) << 3 | (second & 0b11) << SECOND_EXTENSION;
  }

  /** Returns whether it claims a speed that only the capability masks can confirm. */
  public boolean needsMasks() {
    return (speed | speeds) >> SECOND_EXTENSION != 0;
  }

  /** Returns it without the speeds that its masks rule out. A switch's are those of its port 0. */
  public PortRecord under(PortRecord masks) {
    int older = (1 << SECOND_EXTENSION) - 1;
    return masks.hasSecondExtension || !needsMasks()
        ? this
        : new PortRecord(lid, port, state, width, widths, speed & older, speeds & older, false);
  }

  public boolean isActive() {
    return state == ACTIVE;
  }

  /** Returns the rate at which the link runs; empty at a speed that is newer than XDR. */
  public Optional<LinkRate> rate() {
    return fastest(width, speed);
  }

  /** Returns the best rate that this port and the one at the other end both support. */
  public Optional<LinkRate> bestRateWith(PortRecord other) {
    return fastest(widths & other.widths, speeds & other.speeds & ((1 << SPEEDS.size()) - 1));
  }

  private static Optional<LinkRate> fastest(int widths, int speeds) {
    int lanes = 0;
    for (int bit = 0; bit < LANES.length; bit++) {
      lanes = (widths >> bit & 1) == 0 ? lanes : Math.max(lanes, LANES[bit]);
    }
    if (lanes == 0 || speeds == 0 || speeds >> SPEEDS.size() != 0) {
      return Optional.empty();
    }
    Speed speed = SPEEDS.get(Integer.SIZE - 1 - Integer.numberOfLeadingZeros(speeds));
    BigDecimal gigabits = BigDecimal.valueOf((long) lanes * speed.tenthsOfGigabits, 1);
    return Optional.of(LinkRate.parse(gigabits + " Gb/sec (" + lanes + "X " + speed.name + ")"));
  }
}
