package io.rdmamap.device;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.internal.name.Hex;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The address of a PCI function.
 *
 * @param domain the domain, unsigned; it can exceed 16 bits
 * @param bus the bus, 0 to 255
 * @param device the device, 0 to 31
 * @param function the function, 0 to 7
 */
public record PciAddress(int domain, int bus, int device, int function)
    implements Comparable<PciAddress> {
  /** Checks the range of each part. */
  public PciAddress {
    checkArgument(
        inRange(bus, device, function),
        "no PCI function has bus %s, device %s and function %s",
        bus,
        device,
        function);
  }

  /**
   * Parses an address as sysfs ({@code 0000:3b:00.0}), {@code lspci} ({@code 3b:00.0}) or {@code
   * nvidia-smi} ({@code 00000000:3B:00.0}) spells it.
   *
   * @throws IllegalArgumentException if the text is none of these
   */
  public static PciAddress parse(String text) {
    Optional<PciAddress> address = tryParse(text.strip());
    checkArgument(
        address.isPresent(), "expected a PCI address such as 0000:3b:00.0, not \"%s\"", text);
    return address.get();
  }

  /** As {@link #parse}, but empty if the text is not an address. */
  public static Optional<PciAddress> tryParse(String text) {
    int dot = text.lastIndexOf('.');
    int second = text.lastIndexOf(':');
    if (second < 0 || dot < second) {
      return Optional.empty();
    }
    int first = text.lastIndexOf(':', second - 1);
    long domain = first < 0 ? 0 : part(text.substring(0, first), 8);
    int bus = (int) part(text.substring(first + 1, second), 2);
    int device = (int) part(text.substring(second + 1, dot), 2);
    int function = (int) part(text.substring(dot + 1), 1);
    return domain >= 0 && inRange(bus, device, function)
        ? Optional.of(new PciAddress((int) domain, bus, device, function))
        : Optional.empty();
  }

  private static long part(String digits, int most) {
    return digits.length() <= most && Hex.isDigits(digits) ? Long.parseLong(digits, 16) : -1;
  }

  private static boolean inRange(int bus, int device, int function) {
    return bus >>> 8 == 0 && device >>> 5 == 0 && function >>> 3 == 0;
  }

  /** Returns the address of function 0 of this device, which all functions of a card share. */
  public PciAddress slot() {
    return new PciAddress(domain, bus, device, 0);
  }

  // A record's own equals takes a new JVM longer to link than it takes to list a device.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PciAddress that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return ((domain * 31 + bus) * 31 + device) * 31 + function;
  }

  @Override
  public int compareTo(PciAddress other) {
    return Long.compare(packed(), other.packed());
  }

  private long packed() {
    return Integer.toUnsignedLong(domain) << 16 | bus << 8 | device << 3 | function;
  }

  /** Returns the address as sysfs spells it. */
  @Override
  public String toString() {
    HexFormat hex = HexFormat.of();
    return (domain >>> 16 == 0 ? hex.toHexDigits((short) domain) : Integer.toHexString(domain))
        + ":"
        + hex.toHexDigits((byte) bus)
        + ":"
        + hex.toHexDigits((byte) device)
        + "."
        + function;
  }
}
