package io.rdmamap.ethtool;

import static java.util.Objects.requireNonNull;

/**
 * One line of {@code ethtool -S}.
 *
 * @param name the driver's name for it, without padding
 * @param value an unsigned 64-bit number, negative as a {@code long} from 2^63 up
 */
public record Statistic(String name, long value) {
  /** Rejects a null name. */
  public Statistic {
    requireNonNull(name, "name");
  }

  /** The line as {@code ethtool} prints it, without the indentation. */
  @Override
  public String toString() {
    return name + ": " + Long.toUnsignedString(value);
  }
}
