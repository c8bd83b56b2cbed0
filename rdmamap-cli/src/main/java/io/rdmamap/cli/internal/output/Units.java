package io.rdmamap.cli.internal.output;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;

/** Spells quantities for people. */
public final class Units {
  private static final String PREFIXES = " kMGTPE";

  private Units() {}

  /** Returns, for example, {@code 12.5 Gb/s}, or a dash. */
  public static String scaled(OptionalDouble quantity, String unit) {
    if (quantity.isEmpty()) {
      return "-";
    }
    double value = quantity.getAsDouble();
    int prefix = 0;
    for (; value >= 999.95 && prefix < PREFIXES.length() - 1; prefix++) {
      value /= 1000;
    }
    return String.format(
            Locale.ROOT, "%.1f %s%s", value, PREFIXES.substring(prefix, prefix + 1).strip(), unit)
        .strip();
  }

  public static String bitRate(OptionalDouble bytesPerSecond) {
    return scaled(bytesPerSecond.stream().map(bytes -> bytes * Byte.SIZE).findFirst(), "b/s");
  }

  public static String percent(OptionalDouble share) {
    return share.isEmpty() ? "-" : String.format(Locale.ROOT, "%.1f%%", share.getAsDouble() * 100);
  }

  /** Returns a PCI vendor or device ID as four hexadecimal digits. */
  public static Optional<String> pciId(OptionalInt id) {
    return id.stream().mapToObj(value -> String.format(Locale.ROOT, "%04x", value)).findFirst();
  }

  /** Returns a constant as, for example, {@code virtual-function}. */
  public static String word(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name()).replace('_', '-');
  }

  /** Spells ascending numbers as taskset takes them: 0-15, 32-47. */
  public static List<String> ranges(Collection<Integer> numbers) {
    Set<Integer> all = Set.copyOf(numbers);
    List<String> ranges = new ArrayList<>();
    int first = 0;
    for (int number : numbers) {
      first = all.contains(number - 1) ? first : number;
      if (!all.contains(number + 1)) {
        ranges.add((first == number ? "" : first + "-") + number);
      }
    }
    return ranges;
  }

  public static double seconds(Duration duration) {
    return duration.toNanos() / 1e9;
  }
}
