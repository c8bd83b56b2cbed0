package io.rdmamap.testkit.ethtool;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.testkit.ethtool.Dialect.Event;
import io.rdmamap.testkit.ethtool.Dialect.Listed;
import io.rdmamap.testkit.ethtool.Dialect.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;

/** One netdev's statistics, in order and with duplicates, moved by events. Not thread-safe. */
final class StatisticsTable {
  static final int PRIORITIES = 8;

  private record Cell(String name, Listed listed, int index, AtomicLong value) {}

  /** A cell that the dialect knows, under the event that moves it. */
  private record Wire(Row row, Direction direction, int index, Cell cell) {}

  private final List<Cell> cells = new ArrayList<>();
  private final ListMultimap<String, Cell> byName = ArrayListMultimap.create();
  private final ListMultimap<Event, Wire> wires = ArrayListMultimap.create();

  private StatisticsTable() {}

  /** All that the dialect has, at zero. */
  static StatisticsTable fresh(List<Row> dialect) {
    var table = new StatisticsTable();
    table.wire(dialect, true);
    return table;
  }

  /** Exactly these statistics. Events move those that the dialect knows. */
  static StatisticsTable of(List<Statistic> statistics, List<Row> dialect) {
    var table = new StatisticsTable();
    statistics.forEach(s -> table.append(s.name(), Listed.ALWAYS, 0).value.set(s.unsignedValue()));
    table.wire(dialect, false);
    return table;
  }

  private void wire(List<Row> dialect, boolean create) {
    for (Row row : dialect) {
      for (int index = 0; index < (row.isIndexed() ? PRIORITIES : 1); index++) {
        for (Direction direction : Direction.values()) {
          if (row.has(direction)) {
            String name = row.name(direction, index);
            if (create) {
              append(name, row.listed(), index);
            }
            for (Cell cell : byName.get(name)) {
              wires.put(row.event(), new Wire(row, direction, index, cell));
            }
          }
        }
      }
    }
  }

  private Cell append(String name, Listed listed, int index) {
    var cell = new Cell(name, listed, index, new AtomicLong());
    cells.add(cell);
    byName.put(name, cell);
    return cell;
  }

  void count(Event event, Direction direction, int priority, long amount) {
    for (Wire wire : wires.get(event)) {
      if (wire.direction() == direction && wire.row().counts(wire.index(), priority)) {
        wire.cell().value.addAndGet(amount);
      }
    }
  }

  void set(String name, long value) {
    if (!byName.containsKey(name)) {
      append(name, Listed.ALWAYS, 0);
    }
    byName.get(name).forEach(cell -> cell.value.set(value));
  }

  void reset() {
    cells.forEach(cell -> cell.value.set(0));
  }

  List<Statistic> list(BiPredicate<Listed, Integer> isListed) {
    return cells.stream()
        .filter(cell -> isListed.test(cell.listed, cell.index))
        .map(cell -> new Statistic(cell.name, cell.value.get()))
        .toList();
  }
}
