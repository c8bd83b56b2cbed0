package io.rdmamap.testkit.ethtool;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.testkit.internal.sysfs.Table;
import java.util.ArrayList;
import java.util.List;

/**
 * The statistics that a driver lists: all that make up its lanes, and the look-alikes that a reader
 * must not take for lanes.
 */
final class Dialect {
  /** What makes a statistic rise. */
  enum Event {
    BYTES,
    PACKETS,
    PAUSES,
    PAUSE_MICROS,
    TRANSITIONS,
    DISCARDS,
    LINK_PAUSES,
    LINK_PAUSE_MICROS,
    LINK_TRANSITIONS,
    NEVER
  }

  /** When the driver lists a statistic. */
  enum Listed {
    ALWAYS,
    IF_PFC_ON_PRIORITY,
    IF_ANY_PFC,
    IF_GLOBAL_PAUSE
  }

  /**
   * In a pattern D is rx or tx, N a priority, Q the priority's queue, and A a priority that repeats
   * its queue's value. One with no D is received, and one with no index counts every priority.
   */
  record Row(String pattern, Event event, Listed listed) {
    boolean has(Direction direction) {
      return direction == Direction.RX || pattern.contains("D");
    }

    boolean isIndexed() {
      return pattern.contains("N") || pattern.contains("Q") || pattern.contains("A");
    }

    String name(Direction direction, int index) {
      String n = Integer.toString(index);
      return pattern
          .replace("D", Ascii.toLowerCase(direction.name()))
          .replace("N", n)
          .replace("Q", n)
          .replace("A", n);
    }

    /** Whether an event on a priority moves the statistic with this index. */
    boolean counts(int index, int priority) {
      if (pattern.contains("Q")) {
        return index == queueOf(priority);
      }
      return pattern.contains("A")
          ? queueOf(index) == queueOf(priority)
          : !isIndexed() || index == priority;
    }
  }

  static final ImmutableList<Row> TOTALS =
      ImmutableList.of(row("D_packets:PACKETS"), row("D_bytes:BYTES"));

  private static final Table DRIVERS = new Table("ethtool");

  private Dialect() {}

  /** RoCE's usual priority has a queue of its own, and the others share one. */
  private static int queueOf(int priority) {
    return priority == FakeNic.USUAL_RDMA_PRIORITY ? 1 : 0;
  }

  static List<Row> of(String driver) {
    List<Row> rows = new ArrayList<>(TOTALS);
    DRIVERS
        .words(driver.equals("mlx4_en") ? "mlx4_core" : driver)
        .forEach(word -> rows.add(row(word)));
    return rows;
  }

  private static Row row(String word) {
    String[] parts = word.split(":", -1);
    return new Row(
        parts[0],
        Event.valueOf(parts[1]),
        parts.length > 2 ? Listed.valueOf(parts[2]) : Listed.ALWAYS);
  }
}
