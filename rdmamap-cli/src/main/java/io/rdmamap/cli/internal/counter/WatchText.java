package io.rdmamap.cli.internal.counter;

import com.google.common.base.Strings;
import io.rdmamap.cli.internal.inventory.InventoryText;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterChange;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.DeviceDelta;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Total;
import io.rdmamap.counter.Totals;
import io.rdmamap.device.PortRole;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;

/** One interval of {@code watch}, for people. */
final class WatchText {
  /** Wide enough for any rate, so that the columns of a pipe's lines stay where they are. */
  private static final int RATE_WIDTH = 10;

  private final Table table =
      new Table(
          ">TIME",
          "PORT",
          "STATE",
          ">RX",
          ">TX",
          ">RX PKT/S",
          ">TX PKT/S",
          ">RX USE",
          ">TX USE",
          "MOVING");
  private final String time;
  private final boolean everyCounter;

  WatchText(Duration time, boolean everyCounter) {
    this.time = Strings.padStart(String.format(Locale.ROOT, "%.1fs", Units.seconds(time)), 7, ' ');
    this.everyCounter = everyCounter;
  }

  Table table(CounterDelta delta, Optional<Scope> scope) {
    if (scope.isPresent()) {
      delta.totals(scope.get()).forEach(this::totals);
    } else {
      delta.devices().forEach(this::device);
    }
    delta.removedDevices().stream()
        .filter(name -> delta.device(name).isEmpty())
        .forEach(name -> table.row(time, name, "removed", "", "", "", "", "", "", ""));
    return table;
  }

  private void device(DeviceDelta device) {
    for (PortDelta port : device.ports()) {
      // Whatever moves on a representor or a plane also moves on the port that it repeats.
      PortRole role = port.later().role();
      List<String> notes =
          role.isView() && !everyCounter
              ? List.of("(" + Units.word(role) + ")")
              : moving(port.changes());
      row(
          port.id(),
          InventoryText.state(port.later().state()),
          List.copyOf(CountersText.named(port.traffic()).values()),
          port.rxUtilization(),
          port.txUtilization(),
          notes);
    }
    List<String> notes = moving(device.changes());
    if (!notes.isEmpty()) {
      table.row(time, device.name(), "", "", "", "", "", "", "", notes(notes));
    }
  }

  private void totals(Totals<Change> totals) {
    Collection<Total<Change>> traffic = CountersText.named(totals.traffic()).values();
    List<String> notes = new ArrayList<>();
    traffic.stream()
        .map(CountersText::gaps)
        .filter(gap -> !gap.isEmpty())
        .distinct()
        .forEach(notes::add);
    totals.counters().forEach((info, total) -> note(info, total.value()).ifPresent(notes::add));
    row(
        totals.name(),
        "-",
        traffic.stream().map(Total::value).toList(),
        OptionalDouble.empty(),
        OptionalDouble.empty(),
        notes);
  }

  private List<String> moving(List<CounterChange> changes) {
    List<String> notes = new ArrayList<>();
    changes.forEach(change -> note(change.info(), change.change()).ifPresent(notes::add));
    if (changes.stream().anyMatch(change -> change.change().kind() == Change.Kind.RESET)) {
      notes.add("(counters were reset)");
    }
    return notes;
  }

  private Optional<String> note(CounterInfo info, Change change) {
    boolean trouble =
        info.category() == CounterInfo.Category.ERROR
            || info.category() == CounterInfo.Category.CONGESTION;
    String name = info.group().isConnectionManager() ? info.toString() : info.name();
    if (change.kind() == Change.Kind.SATURATED) {
      return Optional.of(name + " saturated");
    }
    return change.hasRisen() && (trouble || everyCounter)
        ? Optional.of(name + " " + change)
        : Optional.empty();
  }

  private void row(
      Object name,
      Object state,
      List<Change> traffic,
      OptionalDouble rxUse,
      OptionalDouble txUse,
      List<String> notes) {
    table.row(
        time,
        name,
        state,
        wide(Units.bitRate(traffic.get(0).perSecond())),
        wide(Units.bitRate(traffic.get(1).perSecond())),
        Units.scaled(traffic.get(2).perSecond(), ""),
        Units.scaled(traffic.get(3).perSecond(), ""),
        Units.percent(rxUse),
        Units.percent(txUse),
        notes(notes));
  }

  private static String wide(String rate) {
    return Strings.padStart(rate, RATE_WIDTH, ' ');
  }

  private static Table.Cell notes(List<String> notes) {
    return new Table.Cell(String.join(", ", notes), Output.Style.WARNING);
  }
}
