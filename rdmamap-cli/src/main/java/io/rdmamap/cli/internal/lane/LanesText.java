package io.rdmamap.cli.internal.lane;

import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.cli.internal.output.Units;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Reading;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.Flow;
import io.rdmamap.ethtool.FlowDelta;
import io.rdmamap.ethtool.Lane;
import io.rdmamap.ethtool.LaneDelta;
import io.rdmamap.ethtool.LaneMetric;
import io.rdmamap.ethtool.Lanes;
import io.rdmamap.ethtool.LanesDelta;
import io.rdmamap.ethtool.PortLanes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables of {@code rdmamap lanes}: one for each netdev, with a row for each direction. */
final class LanesText {
  private static final String GLOBAL = "global";

  private LanesText() {}

  static void print(LanesReport report, RoceLanes roce, boolean all, boolean raw, Output output) {
    for (LanesReport.Entry entry : report.entries()) {
      output.gap();
      print(entry, roce, all, output);
      if (raw) {
        entry.lanes().statistics().entries().forEach(statistic -> output.line("     " + statistic));
      }
    }
    for (PortLanes port : report.ports()) {
      if (port.lanes().isEmpty()) {
        String outcome =
            port.netdevs().isEmpty() ? " has no lanes: " : ": its lanes could not be read: ";
        output.line(port.portId() + outcome + port.whyNoLanes().orElseThrow());
      }
    }
  }

  private static void print(LanesReport.Entry entry, RoceLanes roce, boolean all, Output output) {
    Lanes lanes = entry.lanes();
    String heading =
        entry.netdev().orElse("Saved statistics")
            + (entry.ports().isEmpty() ? "" : " (" + Table.text(entry.ports()) + ")")
            + entry
                .delta()
                .map(d -> String.format(Locale.ROOT, ", over %.2f s", Units.seconds(d.elapsed())))
                .orElse("");
    output.line(heading, Output.Style.HEADING);
    lanes.whyNoLanes().ifPresent(why -> output.line("No lanes: " + why + "."));
    String netdev = entry.netdev().orElse(null);
    Set<Integer> marked = roce.priorities(netdev);
    Map<Integer, String> labels = new HashMap<>();
    List<Integer> hidden = new ArrayList<>();
    for (Lane lane : lanes.lanes()) {
      if (marked.contains(lane.priority())) {
        labels.put(lane.priority(), lane.priority() + " RoCE");
      } else if (all || !isAllZero(lane, entry.delta())) {
        labels.put(lane.priority(), Integer.toString(lane.priority()));
      } else {
        hidden.add(lane.priority());
      }
    }
    Table table =
        entry.delta().map(delta -> rates(delta, labels)).orElseGet(() -> totals(lanes, labels));
    table.printIfAny(output);
    if (!hidden.isEmpty()) {
      output.line("All zero: priority " + Table.text(hidden) + ". --all shows every priority.");
    }
    roce.on(netdev).forEach(each -> output.line(each.portId() + ": " + each.explanation() + "."));
    if (lanes.lanes().stream()
        .flatMap(lane -> Stream.of(lane.rx(), lane.tx()))
        .anyMatch(Flow::isTrafficAliased)) {
      output.line("Priorities that share a queue repeat its traffic here: do not add them up.");
    }
  }

  /** A counter that is unreadable, or was reset, is not zero. */
  private static boolean isAllZero(Lane lane, Optional<LanesDelta> delta) {
    if (delta.isPresent()) {
      return delta.get().lane(lane.priority()).stream()
          .flatMap(moved -> Stream.of(Direction.values()).map(moved::flow))
          .flatMap(flow -> flow.changes().values().stream())
          .allMatch(change -> change.perSecond().equals(OptionalDouble.of(0)));
    }
    return Stream.of(lane.rx(), lane.tx())
        .flatMap(flow -> flow.readings().values().stream())
        .allMatch(Reading.of(0)::equals);
  }

  private static Table totals(Lanes lanes, Map<Integer, String> labels) {
    Table table =
        new Table(
            "PRIORITY",
            "DIR",
            ">BYTES",
            ">PACKETS",
            ">PAUSES",
            ">PAUSED us",
            ">TRANSITIONS",
            ">DISCARDS");
    for (Lane lane : lanes.lanes()) {
      String label = labels.get(lane.priority());
      if (label != null) {
        totals(table, label, lane::flow);
      }
    }
    totals(table, GLOBAL, lanes::globalPause);
    return table;
  }

  private static void totals(Table table, String priority, Function<Direction, Flow> flows) {
    for (Direction direction : Direction.values()) {
      Flow flow = flows.apply(direction);
      if (!flow.readings().isEmpty()) {
        table.row(
            priority,
            direction,
            number(flow.bytes()),
            number(flow.packets()),
            number(flow.pauseFrames()),
            number(flow.pauseMicros()),
            number(flow.pauseTransitions()),
            number(flow.discards()));
      }
    }
  }

  private static String number(Reading reading) {
    boolean unusable = reading.reason().filter(r -> r != Reading.Reason.NOT_EXPOSED).isPresent();
    return unusable ? "?" : Table.text(reading.value());
  }

  private static Table rates(LanesDelta delta, Map<Integer, String> labels) {
    Table table =
        new Table(
            "PRIORITY",
            "DIR",
            ">RATE",
            ">SHARE",
            ">PACKETS/s",
            ">PAUSES/s",
            ">PAUSED",
            ">DISCARDS/s");
    for (LaneDelta lane : delta.lanes()) {
      String label = labels.get(lane.priority());
      if (label != null) {
        rates(table, label, lane::flow);
      }
    }
    rates(table, GLOBAL, delta::globalPause);
    return table;
  }

  private static void rates(Table table, String priority, Function<Direction, FlowDelta> flows) {
    for (Direction direction : Direction.values()) {
      FlowDelta flow = flows.apply(direction);
      if (!flow.changes().isEmpty()) {
        boolean hasBytes = flow.changes().containsKey(LaneMetric.BYTES);
        Output.Style style =
            flow.pauseFrames().hasRisen() ? Output.Style.WARNING : Output.Style.PLAIN;
        table.row(
            priority,
            direction,
            orReset(flow.bytes(), Units.bitRate(flow.bytes().perSecond())),
            Units.percent(hasBytes ? flow.byteShare() : flow.packetShare()),
            rate(flow.packets()),
            new Table.Cell(rate(flow.pauseFrames()), style),
            new Table.Cell(Units.percent(flow.pausedFraction()), style),
            rate(flow.change(LaneMetric.DISCARDS)));
      }
    }
  }

  private static String rate(Change change) {
    return orReset(change, Units.scaled(change.perSecond(), ""));
  }

  private static String orReset(Change change, String rate) {
    return change.kind() == Change.Kind.RESET ? "reset" : rate;
  }
}
