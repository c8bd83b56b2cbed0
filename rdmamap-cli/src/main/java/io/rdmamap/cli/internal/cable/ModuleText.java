package io.rdmamap.cli.internal.cable;

import com.google.common.collect.Lists;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.cable.Transceiver.Lane;
import io.rdmamap.cable.Transceiver.Limits;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;

/** One module's values, each beside its limits. */
final class ModuleText {
  private final Table table =
      new Table(
          "VALUE",
          ">NOW",
          ">LOW ALARM",
          ">LOW WARNING",
          ">HIGH WARNING",
          ">HIGH ALARM",
          ">MARGIN",
          "");

  private ModuleText() {}

  static void print(Transceiver module, List<Lane> used, Output output) {
    output.line(
        "%s %s, serial %s: %s %s (%s)"
            .formatted(
                module.vendor(),
                module.partNumber(),
                module.serialNumber(),
                module.copper() ? "copper" : "optical",
                module.form(),
                module.standard()));
    ModuleText text = new ModuleText();
    text.linear("temperature", module.celsius(), module.celsiusLimits(), "%.2f C", true);
    text.linear("supply", module.volts(), module.voltsLimits(), "%.3f V", true);
    for (Lane lane : module.lanes()) {
      boolean judged = used.isEmpty() || used.contains(lane);
      text.light(
          "lane " + lane.lane() + " receives",
          lane.rxMilliwatts(),
          module.rxLimits(),
          judged,
          module.isDark(lane));
      text.light(
          "lane " + lane.lane() + " sends", lane.txMilliwatts(), module.txLimits(), judged, false);
      text.linear(
          "lane " + lane.lane() + " bias",
          lane.biasMilliamps(),
          module.biasLimits(),
          "%.3f mA",
          judged);
    }
    text.table.printIfAny(output);
  }

  private void linear(String name, OptionalDouble value, Limits limits, String form, boolean used) {
    value.ifPresent(
        now -> {
          DoubleFunction<String> unit = each -> format(form, each);
          row(
              name,
              unit.apply(now),
              limits,
              unit,
              shown(form, limits.margin(now)),
              used,
              limits.crossedBy(now).map(Map.Entry::getKey));
        });
  }

  private void light(String name, OptionalDouble value, Limits limits, boolean used, boolean dark) {
    value.ifPresent(
        now -> {
          DoubleFunction<String> unit = each -> format("%.2f dBm", Transceiver.dbm(each));
          row(
              name,
              format("%.4f mW, ", now) + unit.apply(now),
              limits,
              unit,
              shown("%.2f dB", limits.marginDb(now)),
              used,
              dark ? Optional.of("dark") : limits.crossedBy(now).map(Map.Entry::getKey));
        });
  }

  private void row(
      String name,
      String now,
      Limits limits,
      DoubleFunction<String> unit,
      String margin,
      boolean used,
      Optional<String> fault) {
    List<Object> cells = Lists.newArrayList(name, now);
    for (OptionalDouble limit :
        List.of(limits.lowAlarm(), limits.lowWarning(), limits.highWarning(), limits.highAlarm())) {
      cells.add(limit.stream().mapToObj(unit).findAny());
    }
    cells.add(used ? margin : "-");
    cells.add(used ? new Table.Cell(fault.orElse(""), Output.Style.BAD) : "unused");
    table.row(cells.toArray());
  }

  static String shown(String form, OptionalDouble value) {
    return value.isPresent() ? format(form, value.getAsDouble()) : "-";
  }

  private static String format(String form, double value) {
    return String.format(Locale.ROOT, form, value);
  }
}
