package io.rdmamap.cli.internal.cable;

import static io.rdmamap.cli.internal.cable.ModuleText.shown;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import io.rdmamap.cable.BitErrors;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Fec;
import io.rdmamap.cable.Transceiver;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.health.Finding;
import io.rdmamap.health.Severity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The table of {@code rdmamap cables}, its findings, and why values are missing. */
final class CablesText {
  private static final Map<String, String> PARTS =
      Map.of(
          "fec",
          "FEC",
          "module",
          "module",
          "downReason",
          "down reason",
          "temperatures",
          "temperatures",
          "pcieErrors",
          "PCIe errors",
          "reporters",
          "firmware health");

  private CablesText() {}

  static void print(
      List<CableRow> rows, List<Finding> findings, boolean timed, boolean verbose, Output output) {
    if (rows.isEmpty()) {
      output.line(
          "No port with a cable of its own could be read. A virtual function uses its physical function's.");
      return;
    }
    Table table =
        new Table(
            "PORT",
            "NETDEV",
            "LINK",
            "MODULE",
            "FEC",
            timed ? ">RAW BER" : ">REPAIRED",
            ">LOST",
            ">RX dBm",
            ">TX dBm",
            ">MODULE C",
            ">CHIP C",
            ">PCIE");
    rows.forEach(row -> add(row, timed, table));
    output.gap();
    table.print(output);
    if (!findings.isEmpty()) {
      output.gap();
    }
    for (Finding finding : findings) {
      output.line(finding.toString(), style(finding.severity()));
      finding.advice().ifPresent(advice -> output.line("  Next: " + advice));
    }
    printAbsent(rows, timed, output);
    if (verbose) {
      rows.forEach(row -> printDetail(row, output));
    }
  }

  private static void add(CableRow row, boolean timed, Table table) {
    Cable cable = row.cable();
    Optional<Fec> counts = timed ? row.errors().map(BitErrors::rise) : cable.fec();
    OptionalDouble ratio =
        row.errors().map(BitErrors::worstRawRatio).orElse(OptionalDouble.empty());
    table.row(
        new Table.Cell(
            cable.portId().toString(), row.dead() ? Output.Style.BAD : style(row.severity())),
        cable.netdev(),
        (row.flapped() ? "flapped" : Units.word(cable.state()))
            + cable.downReason().map(reason -> ": " + reason).orElse(""),
        cable.module().map(module -> module.partNumber() + (module.copper() ? " (copper)" : "")),
        cable.fec().flatMap(Fec::mode),
        timed ? ratio(ratio) + margin("%+.1f", row.ratioMargin()) : counts.map(Fec::correctedBits),
        counts.map(Fec::uncorrectableBlocks),
        shown("%.1f", row.dimmest(Transceiver.Lane::rxMilliwatts))
            + margin("%+.1f", row.rxMargin()),
        shown("%.1f", row.dimmest(Transceiver.Lane::txMilliwatts))
            + margin("%+.1f", row.txMargin()),
        shown("%.0f", row.celsius()) + margin("%+.0f", row.celsiusMargin()),
        shown("%.0f", row.chipCelsius()) + margin("%+.0f", row.chipMargin()),
        cable.pcieErrors().stream()
            .flatMap(each -> Stream.of(each.correctable(), each.nonFatal(), each.fatal()))
            .flatMapToLong(OptionalLong::stream)
            .reduce(Long::sum));
  }

  private static void printAbsent(List<CableRow> rows, boolean timed, Output output) {
    Multimap<String, String> portsByLine = LinkedHashMultimap.create();
    for (CableRow row : rows) {
      Cable cable = row.cable();
      Multimap<String, String> partsByReason = LinkedHashMultimap.create();
      cable.absent().forEach((part, why) -> partsByReason.put(why, PARTS.getOrDefault(part, part)));
      partsByReason
          .asMap()
          .forEach(
              (why, parts) ->
                  portsByLine.put(
                      "No reading of "
                          + String.join(" or ", parts)
                          + " on %s: "
                          + why.replace("%", "%%")
                          + ".",
                      name(cable)));
      if (row.flapped()) {
        portsByLine.put(
            "On %s, the link was down for a time, and errors are normal while it trains.",
            name(cable));
      } else if (row.wasReset()) {
        portsByLine.put("On %s, the counts were reset during the interval.", name(cable));
      }
      cable.module().stream()
          .flatMap(module -> module.notes().stream())
          .forEach(note -> portsByLine.put("On %s, " + note.replace("%", "%%") + ".", name(cable)));
    }
    output.gap();
    output.line(
        "In brackets is the margin to the nearest limit, negative beyond it"
            + (timed ? "; for a ratio, in powers of ten." : "."));
    portsByLine
        .asMap()
        .forEach((line, ports) -> output.line(line.formatted(String.join(", ", ports))));
    if (!timed && rows.stream().anyMatch(row -> row.cable().fec().isPresent())) {
      output.line(
          "The counts are totals, and repairs are normal. To judge them, add --interval 10.");
    }
  }

  private static void printDetail(CableRow row, Output output) {
    Cable cable = row.cable();
    output.gap();
    output.line(name(cable), Output.Style.HEADING);
    cable.module().ifPresent(module -> ModuleText.print(module, cable.usedLanes(), output));
    Table counts =
        new Table(
            "FEC",
            ">REPAIRED BITS",
            ">REPAIRED BLOCKS",
            ">LOST BLOCKS",
            ">RAW BER",
            ">EFFECTIVE BER");
    for (Fec fec : row.errors().map(BitErrors::rise).or(cable::fec).stream().toList()) {
      counts.row(
          "link",
          fec.correctedBits(),
          fec.correctedBlocks(),
          fec.uncorrectableBlocks(),
          row.errors().map(each -> ratio(each.rawRatio())),
          row.errors().map(each -> ratio(each.effectiveRatio())));
      for (Fec.Lane lane : fec.lanes()) {
        counts.row(
            "lane " + lane.lane(),
            lane.correctedBits(),
            lane.correctedBlocks(),
            lane.uncorrectableBlocks(),
            row.errors()
                .map(each -> each.rawRatioByLane().get(lane.lane()))
                .map(value -> ratio(OptionalDouble.of(value))),
            "-");
      }
    }
    counts.printIfAny(output);
    Table sensors = new Table("SENSOR", ">C", ">LIMIT");
    cable
        .temperatures()
        .forEach(
            each -> sensors.row(each.name(), each.celsius(), shown("%.1f", each.limitCelsius())));
    sensors.printIfAny(output);
    Table pcie = new Table("PCIE", ">CORRECTABLE", ">NON-FATAL", ">FATAL", "KINDS");
    cable
        .pcieErrors()
        .forEach(
            each ->
                pcie.row(
                    each.address(),
                    each.correctable(),
                    each.nonFatal(),
                    each.fatal(),
                    each.byName().entrySet()));
    pcie.printIfAny(output);
    Table reporters = new Table("REPORTER", "OF", "STATE", ">ERRORS", ">RECOVERIES");
    cable
        .reporters()
        .forEach(
            each ->
                reporters.row(
                    each.name(),
                    each.handle(),
                    each.healthy() ? "healthy" : "error",
                    each.errors(),
                    each.recoveries()));
    reporters.printIfAny(output);
  }

  private static String name(Cable cable) {
    return cable.portId() + cable.netdev().map(netdev -> " (" + netdev + ")").orElse("");
  }

  private static String ratio(OptionalDouble ratio) {
    return ratio.orElse(1) == 0 ? "0" : shown("%.1e", ratio).replace("e-0", "e-");
  }

  private static String margin(String form, OptionalDouble margin) {
    return margin.isPresent() ? " (" + shown(form, margin) + ")" : "";
  }

  private static Output.Style style(Severity severity) {
    return switch (severity) {
      case FAILED -> Output.Style.BAD;
      case DEGRADED -> Output.Style.WARNING;
      default -> Output.Style.PLAIN;
    };
  }
}
