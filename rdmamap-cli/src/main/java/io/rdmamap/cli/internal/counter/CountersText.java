package io.rdmamap.cli.internal.counter;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Total;
import io.rdmamap.counter.Totals;
import io.rdmamap.counter.Traffic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Counters and their totals, for people. */
public final class CountersText {
  private final boolean showZeros;
  private final boolean showTraffic;
  private final Table table = new Table("WHERE", "COUNTER", ">VALUE", "NOTE");
  private int zeros;

  public CountersText(boolean showZeros, boolean showTraffic) {
    this.showZeros = showZeros;
    this.showTraffic = showTraffic;
  }

  public void print(CounterSnapshot snapshot, Output output) {
    for (DeviceCounters device : snapshot.devices()) {
      device
          .hwCounters()
          .counters()
          .forEach(counter -> counter(device.name(), counter.info(), counter.reading(), ""));
      if (device.ports().isEmpty() && device.hwCounters().isEmpty()) {
        table.row(device.name(), "ports", 0, "no ports or counters are exposed here");
      }
      for (PortCounters port : device.ports()) {
        String where = port.id().toString();
        if (showTraffic) {
          named(port.traffic())
              .forEach((name, reading) -> row(where, "traffic/" + name, reading, ""));
        }
        port.counters()
            .forEach(
                counter ->
                    counter(
                        where,
                        counter.info(),
                        counter.reading(),
                        counter.source().equals(Counter.SYSFS) ? "" : "from " + counter.source()));
        for (CounterSet set : port.groups()) {
          set.whyEmpty().ifPresent(why -> row(where, set.group().folder() + "/*", why, ""));
        }
      }
    }
    finish(output);
  }

  public void print(List<Totals<Reading>> totals, Output output) {
    for (Totals<Reading> sums : totals) {
      table.row(sums.name(), "ports", sums.portIds().size(), sums.portIds());
      if (showTraffic) {
        named(sums.traffic())
            .forEach(
                (name, total) -> row(sums.name(), "traffic/" + name, total.value(), gaps(total)));
      }
      sums.counters()
          .forEach((info, total) -> counter(sums.name(), info, total.value(), gaps(total)));
    }
    finish(output);
  }

  static <T> Map<String, T> named(Traffic<T> traffic) {
    return ImmutableMap.of(
        "rxBytes", traffic.rxBytes(),
        "txBytes", traffic.txBytes(),
        "rxPackets", traffic.rxPackets(),
        "txPackets", traffic.txPackets());
  }

  static String gaps(Total<?> total) {
    List<Object> lost = new ArrayList<>(total.missing());
    total.missingDevices().stream()
        .filter(device -> total.missing().stream().noneMatch(port -> port.device().equals(device)))
        .forEach(lost::add);
    return join(
        lost.isEmpty() ? "" : "without " + Table.text(lost),
        total.saturated().isEmpty() ? "" : "at the ceiling on " + Table.text(total.saturated()));
  }

  private void counter(String where, CounterInfo info, Reading reading, String note) {
    if (!showZeros && reading.equals(Reading.of(0))) {
      zeros++;
      return;
    }
    int scale = info.unit().bytes().orElse(1);
    String unit = scale > 1 && reading.isAvailable() ? "units of " + scale + " bytes" : "";
    String kind = info.kind() == CounterInfo.Kind.COUNTER ? "" : Units.word(info.kind());
    row(where, info.toString(), reading, join(unit, kind, note));
  }

  private void row(String where, String name, Reading reading, String note) {
    String state =
        !reading.isAvailable() ? reading.toString() : reading.isSaturated() ? "saturated" : "";
    table.row(
        where,
        name,
        reading.value(),
        new Table.Cell(
            join(state, note), state.isEmpty() ? Output.Style.PLAIN : Output.Style.WARNING));
  }

  private static String join(String... notes) {
    return Arrays.stream(notes).filter(note -> !note.isEmpty()).collect(Collectors.joining("; "));
  }

  private void finish(Output output) {
    table.print(output);
    if (zeros > 0) {
      output.line("Counters at 0, not shown: " + zeros + ". Give --all to see them.");
    }
  }
}
