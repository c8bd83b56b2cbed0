package io.rdmamap.fleet;

import java.util.OptionalInt;

/**
 * One way in which a host is not like its peers, or not like a reference.
 *
 * @param device the device, as the host names it; if it is missing, as the others do. A GPU is its
 *     address.
 * @param port the port's number; empty if this is about the whole device
 * @param property the property's stable name, such as {@code firmwareVersion}, or {@code presence}
 *     for a device that is {@code present} on one side and {@code absent} on the other
 * @param value this host's value
 * @param usual the majority's value, or the reference's
 */
public record Difference(
    String device, OptionalInt port, String property, String value, String usual) {
  static Difference of(Part part, Property property, String value, String usual) {
    return new Difference(part.name(), property.port(), property.name(), value, usual);
  }

  /** Returns, for example, {@code mlx5_3/1: mtu is 1024, not 4096}. */
  @Override
  public String toString() {
    String place = device() + (port().isPresent() ? "/" + port().getAsInt() : "");
    return place + ": " + property() + " is " + value() + ", not " + usual();
  }
}
