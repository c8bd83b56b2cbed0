package io.rdmamap.device;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.internal.name.Hex;
import java.util.HexFormat;

/**
 * A 64-bit globally unique identifier of a node, a system or a port.
 *
 * @param bits the identifier, unsigned
 */
public record Guid(long bits) implements Comparable<Guid> {
  /**
   * Parses sixteen hexadecimal digits, as in {@code b8ce:f603:0071:f6fc} or {@code
   * 0xb8cef6030071f6fc}.
   *
   * @throws IllegalArgumentException if the text is not a GUID
   */
  public static Guid parse(String text) {
    String groups = text.startsWith("0x") ? text.substring(2) : text;
    String digits = groups.replace(":", "");
    checkArgument(
        digits.length() == 16
            && (Hex.isDigits(groups) || Hex.isGroups(groups, 4) || Hex.isGroups(groups, 2)),
        "expected a GUID such as b8ce:f603:0071:f6fc, not \"%s\"",
        text);
    return new Guid(HexFormat.fromHexDigitsToLong(digits));
  }

  /** Returns whether this is the zero GUID, which identifies nothing: unassigned VFs have it. */
  public boolean isZero() {
    return bits == 0;
  }

  @Override
  public int compareTo(Guid other) {
    return Long.compareUnsigned(bits, other.bits);
  }

  /** Returns the GUID as sysfs spells it. */
  @Override
  public String toString() {
    return Hex.groups(bits);
  }
}
