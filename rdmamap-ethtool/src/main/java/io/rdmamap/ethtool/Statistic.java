package io.rdmamap.ethtool;

import static java.util.Objects.requireNonNull;

import io.rdmamap.counter.Reading;

/**
 * One line of {@code ethtool -S}.
 *
 * @param name the driver's name for it, without padding
 * @param unsignedValue an unsigned 64-bit number, negative as a {@code long} from 2^63 up
 */
public record Statistic(String name, long unsignedValue) {
  public Statistic {
    requireNonNull(name, "name");
  }

  /** The value as a number that cannot be taken for a negative one. */
  public Reading reading() {
    return Reading.of(unsignedValue);
  }

  /** The line as {@code ethtool} prints it, without the indentation. */
  @Override
  public String toString() {
    return name + ": " + Long.toUnsignedString(unsignedValue);
  }
}
