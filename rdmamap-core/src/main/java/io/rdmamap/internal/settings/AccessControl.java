package io.rdmamap.internal.settings;

import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Dir;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.OptionalInt;

/** Finds the ACS Control register in a function's configuration space. */
public final class AccessControl {
  /** The file that holds that space. */
  public static final String FILE = "config";

  private static final int FIRST_CAPABILITY = 0x100;
  private static final int MOST_CAPABILITIES = 480;
  private static final int ACS = 0x0d;
  private static final int CONTROL = 6;
  private static final int LENGTH = 8;
  private static final int UNPRIVILEGED_BYTES = 64;

  /** The bits that Linux knows, which in a capture are also one character of ASCII. */
  private static final int KNOWN_BITS = 0x7f;

  private AccessControl() {}

  /**
   * Returns the register; 0 if there is no such capability, and empty if the file ends too soon, as
   * it does without privilege. Only the capabilities' headers are read, since some chips lock up
   * when undefined registers are.
   */
  public static OptionalInt read(Dir function) throws IOException {
    Attribute config = function.attribute(FILE);
    int offset = FIRST_CAPABILITY;
    for (int i = 0; i < MOST_CAPABILITIES && offset >= FIRST_CAPABILITY; i++) {
      ByteBuffer bytes =
          ByteBuffer.wrap(config.bytes(offset, LENGTH)).order(ByteOrder.LITTLE_ENDIAN);
      if (bytes.limit() < LENGTH || bytes.getInt(0) == -1) {
        return OptionalInt.empty();
      } else if (bytes.getShort(0) == ACS) {
        return OptionalInt.of(bytes.getShort(CONTROL) & KNOWN_BITS);
      }
      offset = bytes.getInt(0) >>> 20 & ~3;
    }
    return OptionalInt.of(0);
  }

  /** Returns a file that {@link #read} reads alike, and that has no serial number or address. */
  public static String standIn(OptionalInt control) {
    return control.isEmpty()
        ? "\0".repeat(UNPRIVILEGED_BYTES)
        : "\0".repeat(FIRST_CAPABILITY)
            + (char) ACS
            + "\0\1\0\0\0"
            + (char) control.getAsInt()
            + "\0";
  }
}
