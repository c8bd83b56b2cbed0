package io.rdmamap.fleet;

import com.google.auto.value.AutoValue;
import java.util.OptionalInt;

/** One way in which a host is not like its peers, or not like a reference. */
@AutoValue
public abstract class Difference {
  Difference() {}

  static Difference of(Part part, Property property, String value, String usual) {
    return new AutoValue_Difference(part.name(), property.port(), property.name(), value, usual);
  }

  /** The device, as the host names it; if it is missing, as the others do. A GPU is its address. */
  public abstract String device();

  /** The port's number; empty if this is about the whole device. */
  public abstract OptionalInt port();

  /**
   * The property's stable name, such as {@code firmwareVersion}, or {@code presence} for a device
   * that is {@code present} on one side and {@code absent} on the other.
   */
  public abstract String property();

  /** This host's value. */
  public abstract String value();

  /** The majority's value, or the reference's. */
  public abstract String usual();

  /** Returns, for example, {@code mlx5_3/1: mtu is 1024, not 4096}. */
  @Override
  public final String toString() {
    String place = device() + (port().isPresent() ? "/" + port().getAsInt() : "");
    return place + ": " + property() + " is " + value() + ", not " + usual();
  }
}
