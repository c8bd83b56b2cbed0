package io.rdmamap.ethtool;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.internal.text.Tables;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each driver's per-priority statistics mean, by the rows of {@code spellings.txt}. */
final class Spellings {
  static final int PRIORITIES = 8;

  /** The slot after the lanes': link-level pause, which stops every priority. */
  static final int GLOBAL = PRIORITIES;

  /** Traffic that belongs to no lane, but to the whole of which each has a share. */
  static final int UNTAGGED = GLOBAL + 1;

  /**
   * What a name means.
   *
   * @param slot a priority, {@link #GLOBAL} or {@link #UNTAGGED}
   * @param aliased whether it repeats a counter that other priorities may repeat too
   */
  record Meaning(int slot, Direction direction, LaneMetric metric, boolean aliased) {}

  private static final ImmutableMap<String, Meaning> BY_NAME = expand();

  private Spellings() {}

  static @Nullable Meaning of(String name) {
    return BY_NAME.get(name);
  }

  /** Returns whether a name gives way to another of the same meaning, as it may count more. */
  static boolean isLastResort(String name) {
    return name.startsWith("pause_ctrl_");
  }

  private static ImmutableMap<String, Meaning> expand() {
    var byName = ImmutableMap.<String, Meaning>builder();
    for (String line : Tables.rows(Spellings.class.getResourceAsStream("spellings.txt"))) {
      List<String> row = Splitter.on(' ').omitEmptyStrings().splitToList(line);
      LaneMetric metric = LaneMetric.valueOf(row.get(1));
      int slot = row.contains("untagged") ? UNTAGGED : GLOBAL;
      for (Direction direction : Direction.values()) {
        if (direction == Direction.TX && !row.get(0).contains("D")) {
          continue;
        }
        String name = row.get(0).replace("D", Ascii.toLowerCase(direction.name()));
        boolean perLane = name.contains("N");
        for (int n = 0; n < (perLane ? PRIORITIES : 1); n++) {
          byName.put(
              name.replace("N", Integer.toString(n)),
              new Meaning(perLane ? n : slot, direction, metric, row.contains("aliased")));
        }
      }
    }
    return byName.build();
  }
}
