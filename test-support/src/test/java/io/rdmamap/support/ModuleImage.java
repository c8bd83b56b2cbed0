package io.rdmamap.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/** Made-up module memory, laid flat as {@code ethtool -m raw on} prints it. */
public final class ModuleImage {
  private final ByteBuffer bytes;

  private ModuleImage(int size, int identifier) {
    bytes = ByteBuffer.allocate(size).put(0, (byte) identifier);
  }

  /** A 100G optic at 41.5 degrees, whose lanes receive 0.5 to 0.8 mW. */
  public static ModuleImage qsfp28() {
    return new ModuleImage(640, 0x11)
        .bytes(1, 0x07)
        .bytes(128, 0x11)
        .bytes(139, 0x05, 0xff)
        .bytes(220, 0x3c, 0, 103)
        .names(148, 168, 196)
        .words(22, 0x2980)
        .words(26, 33_000)
        .words(34, 5000, 6000, 7000, 8000, 3000, 3100, 3200, 3300, 9000, 9100, 9200, 9300)
        .words(at(3, 128), 75 << 8, -5 << 8, 70 << 8, 0)
        .words(at(3, 144), 36_300, 29_700, 34_650, 31_350)
        .words(
            at(3, 176),
            30_000,
            500,
            20_000,
            1000,
            7500,
            1000,
            7000,
            1500,
            25_000,
            700,
            15_000,
            1700);
  }

  /** A 400G optic at 62 degrees that uses four of its eight lanes, and doubles its bias. */
  public static ModuleImage osfp() {
    return new ModuleImage(at(0x11, 256), 0x19)
        .bytes(1, 0x50, 0, 0x06)
        .bytes(85, 2)
        .bytes(128, 0x19)
        .bytes(212, 0x04)
        .names(129, 148, 166)
        .words(14, 62 << 8, 32_289)
        .bytes(at(1, 159), 0x03, 0x0f)
        .words(at(2, 128), 80 << 8, -10 << 8, 75 << 8, -5 << 8, 36_300, 29_700, 34_650, 31_350)
        .words(
            at(2, 176),
            50_000,
            2000,
            40_000,
            4000,
            30_000,
            5000,
            28_000,
            6000,
            50_100,
            1020,
            39_000,
            2050)
        .words(at(0x11, 154), 16_000, 13_000, 14_000, 15_000)
        .words(at(0x11, 170), 20_000, 20_100, 20_200, 20_300)
        .words(at(0x11, 186), 22_950, 21_340, 21_070, 18_410);
  }

  /** A 25G optic at 3.5 degrees below zero, which receives 0.4 mW. */
  public static ModuleImage sfp() {
    return new ModuleImage(512, 0x03)
        .bytes(1, 0x04, 0x07)
        .bytes(92, 0x68, 0x80, 0x08)
        .names(20, 40, 68)
        .words(256, 85 << 8, -40 << 8, 80 << 8, -30 << 8, 36_000, 30_000, 35_000, 31_000)
        .words(272, 6000, 1000, 5500, 1500, 20_000, 900, 16_000, 1400, 21_000, 300, 17_000, 600)
        .words(352, -896, 32_900, 3500, 6000, 4000);
  }

  /** The same, with its own calibration: light is x / 2 + 100, and bias 2 x - 500. */
  public static ModuleImage calibratedSfp() {
    return sfp()
        .bytes(92, 0x58)
        .words(256 + 68, 0x3f00, 0, 0x42c8, 0)
        .words(256 + 76, 0x200, -500, 0x100, 0, 0x100, 0, 0x100, 0);
  }

  public static int at(int page, int offset) {
    return 128 * page + offset;
  }

  public ModuleImage bytes(int at, int... values) {
    for (int i = 0; i < values.length; i++) {
      bytes.put(at + i, (byte) values[i]);
    }
    return this;
  }

  public ModuleImage words(int at, int... values) {
    for (int i = 0; i < values.length; i++) {
      bytes.putShort(at + 2 * i, (short) values[i]);
    }
    return this;
  }

  public ModuleImage fill(int from, int to, int value) {
    Arrays.fill(bytes.array(), from, to, (byte) value);
    return this;
  }

  private ModuleImage names(int vendor, int part, int serial) {
    bytes.put(vendor, "ACME OPTICS     ".getBytes(UTF_8));
    bytes.put(part, "AO-1234         ".getBytes(UTF_8));
    bytes.put(serial, "SN0987654321XYZW".getBytes(UTF_8));
    return this;
  }

  public byte[] raw() {
    return bytes.array().clone();
  }

  /** Returns a part as {@code ethtool -m hex on} prints it, numbered from {@code offset}. */
  public String hex(int from, int to, int offset) {
    StringBuilder text = new StringBuilder("Offset\t\tValues\n------\t\t------\n");
    for (int at = from; at < to; at += 16) {
      String row = HexFormat.ofDelimiter(" ").formatHex(bytes.array(), at, at + 16);
      text.append("0x%04x:\t\t%s \n".formatted(at - from + offset, row));
    }
    return text.toString();
  }

  public String hex() {
    return hex(0, bytes.capacity(), 0);
  }
}
