package io.rdmamap.testkit.cable;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import java.nio.ByteBuffer;

/** The memory of a made-up four-lane optical module: CMIS from 200G on, and SFF-8636 below. */
final class Optic {
  static final int LANES = 4;

  /** Where the standard keeps the vendor, the monitors and the limits. */
  private record Places(
      int id,
      int vendor,
      int part,
      int serial,
      int celsius,
      int volts,
      int rx,
      int tx,
      int bias,
      int limits,
      int txLimits,
      int rxLimits) {}

  private static final Places QSFP28 =
      new Places(0x11, 148, 168, 196, 22, 26, 34, 50, 42, 512, 576, 560);
  private static final Places OSFP =
      new Places(0x19, 129, 148, 166, 14, 16, 2362, 2330, 2346, 384, 432, 448);

  private Optic() {}

  /**
   * Returns the memory, laid flat.
   *
   * @param number sets the serial number, and varies the values a little
   * @param lossDb how much of each lane's incoming light is lost
   */
  static byte[] memory(int number, long gigabits, double celsius, double[] lossDb) {
    boolean cmis = gigabits >= 200;
    Places at = cmis ? OSFP : QSFP28;
    ByteBuffer memory = ByteBuffer.allocate(cmis ? 2432 : 640).put(0, (byte) at.id());
    text(memory, at.vendor(), "EXAMPLE");
    text(memory, at.part(), "SIM-" + Math.max(100, gigabits) + "G-SR4");
    text(memory, at.serial(), "SIM" + (10_000 + number));
    words(memory, at.celsius(), 256, celsius);
    words(memory, at.volts(), 10_000, 3.29);
    for (int lane = 0; lane < LANES; lane++) {
      double spread = (number * 7 + lane * 3) % 10 / 50.0;
      words(memory, at.rx() + 2 * lane, 10_000, (0.8 + spread) / Math.pow(10, lossDb[lane] / 10));
      words(memory, at.tx() + 2 * lane, 10_000, 1.1 - spread);
      words(memory, at.bias() + 2 * lane, 500, 7 + spread);
    }
    words(memory, at.limits(), 256, 75, -5, 70, 0);
    words(memory, at.limits() + (cmis ? 8 : 16), 10_000, 3.63, 2.97, 3.465, 3.135);
    words(memory, at.rxLimits(), 10_000, 5.0119, 0.0794, 3.9811, 0.1585);
    words(memory, at.rxLimits() + (cmis ? -8 : 8), 500, 13, 3, 11, 5);
    words(memory, at.txLimits(), 10_000, 5.0119, 0.1, 3.9811, 0.2);
    return memory.array();
  }

  private static void text(ByteBuffer memory, int at, String text) {
    memory.put(at, Strings.padEnd(text, 16, ' ').getBytes(UTF_8));
  }

  private static void words(ByteBuffer memory, int at, int stepsPerUnit, double... values) {
    for (int i = 0; i < values.length; i++) {
      memory.putShort(at + 2 * i, (short) Math.round(values[i] * stepsPerUnit));
    }
  }
}
