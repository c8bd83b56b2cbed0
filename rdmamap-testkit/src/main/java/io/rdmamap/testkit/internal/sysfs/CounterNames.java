package io.rdmamap.testkit.internal.sysfs;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Each driver's counter files, and their widths. */
final class CounterNames {
  private static final Table SETS = new Table("counters");
  private static final ImmutableSet<String> MLX5_32_BIT = of("MLX5_32_BIT");
  private static final Map<Integer, Set<String>> NARROW =
      Maps.toMap(List.of(4, 8, 16, 32), bits -> of("BITS_" + bits));

  static final ImmutableSet<String> CM_GROUPS = of("CM_GROUPS");
  static final ImmutableSet<String> CM_MESSAGES = of("CM_MESSAGES");

  private CounterNames() {}

  /** The width of a file in {@code counters/}, whose set decides for data and packets. */
  static int portCounterBits(String name, boolean extended) {
    for (var narrow : NARROW.entrySet()) {
      if (narrow.getValue().contains(name)) {
        return narrow.getKey();
      }
    }
    return extended ? 64 : 32;
  }

  /** The width of a file in {@code hw_counters/}, under the given bus driver. */
  static int hwCounterBits(String name, String driver) {
    boolean narrow =
        name.endsWith(",32")
            || driver.startsWith("mlx4")
            || (driver.startsWith("mlx5") && MLX5_32_BIT.contains(name.replace("vport_", "")));
    return narrow ? 32 : 64;
  }

  /** Returns the names in a set of the table. */
  static ImmutableSet<String> of(String set) {
    ImmutableSet.Builder<String> names = ImmutableSet.builder();
    for (String word : SETS.words(set)) {
      names.addAll(word.startsWith("@") ? of(word.substring(1)) : expand(word));
    }
    return names.build();
  }

  private static ImmutableList<String> expand(String pattern) {
    int open = pattern.indexOf('{');
    if (open < 0) {
      return ImmutableList.of(pattern);
    }
    int close = pattern.indexOf('}');
    ImmutableList.Builder<String> names = ImmutableList.builder();
    for (String choice : Splitter.on(',').split(pattern.substring(open + 1, close))) {
      names.addAll(expand(pattern.substring(0, open) + choice + pattern.substring(close + 1)));
    }
    return names.build();
  }
}
