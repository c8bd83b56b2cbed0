package io.rdmamap.cli.internal.fabric;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.Booleans;
import io.rdmamap.Answer;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.FabricGraph;
import io.rdmamap.fabric.FabricLink;
import io.rdmamap.fabric.FabricNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rdmamap fabric links}. */
@Command(
    name = "links",
    description = "Lists each cable with its rate, and finds slow links and miscabled rails.",
    footer = {
      "%nExamples:",
      "  rdmamap fabric links --faults",
      "  rdmamap fabric links --local",
      "  rdmamap fabric links --slurm --output topology.conf",
      "  rdmamap fabric links --dot | dot -Tsvg >fabric.svg",
    })
final class LinksCommand extends AskingCommand {
  @Option(names = "--local", description = "Only this host's cables, with both ends' counters.")
  private boolean local;

  @Option(names = "--faults", description = "Only slow or inactive links, and miscabled rails.")
  private boolean faults;

  @Option(names = "--tiers", description = "The switches above each host, tier by tier.")
  private boolean tiers;

  @Option(names = "--slurm", description = "Write Slurm's topology.conf.")
  private boolean slurm;

  @Option(names = "--dot", description = "Write a drawing for Graphviz.")
  private boolean dot;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "With --slurm or --dot: replace this file atomically, or leave it as it is.")
  private @Nullable Path file;

  @Override
  void run(Session session, Output output) {
    checkArgument(
        Booleans.countTrue(local, faults, tiers, slurm, dot) <= 1,
        "give only one of --local, --faults, --tiers, --slurm and --dot");
    checkArgument(!json() || !(slurm || dot), "--json cannot go with --slurm or --dot");
    checkArgument(file == null || slurm || dot, "--output needs --slurm or --dot");
    if (local) {
      local(session, output);
      return;
    }
    FabricGraph graph = session.ask(Fabric::graph);
    if (slurm || dot) {
      output.write(file, List.of(slurm ? graph.toSlurmTopology() : graph.toDot()));
    } else if (tiers) {
      tiers(graph, output);
    } else {
      links(graph, output);
    }
    if (!json()) {
      output.problems(graph.problems());
    }
  }

  private void links(FabricGraph graph, Output output) {
    List<FabricLink> links =
        graph.links().stream().filter(link -> !faults || !fault(link).isEmpty()).toList();
    if (json()) {
      output.json(
          Json.object(
              "links", Json.array(links, FabricJson::link),
              "oddRails", Json.array(graph.oddRails(), FabricJson::oddRail),
              "problems", graph.problems()));
      return;
    }
    Table table = new Table("A", "NAME", "B", "NAME", "RATE", "NOTE");
    for (FabricLink link : links) {
      table.row(
          link.a().id(),
          link.a().node().description(),
          link.b().id(),
          link.b().node().description(),
          link.rate(),
          new Table.Cell(fault(link), Output.Style.WARNING));
    }
    table.printIfAny(output);
    var oddRails = graph.oddRails();
    oddRails.forEach(rail -> output.line(rail.toString(), Output.Style.WARNING));
    output.line(
        "Links: "
            + graph.links().size()
            + ", slow: "
            + graph.slowLinks().size()
            + ". Rails unlike their neighbours': "
            + oddRails.size()
            + (graph.problems().isEmpty() ? "." : ", but not all could be read."));
  }

  private static String fault(FabricLink link) {
    if (link.isSlow()) {
      return "both ends can do " + link.bestRate().orElseThrow();
    }
    return link.state().isKnown() && !link.state().equals(PortState.ACTIVE)
        ? "only " + link.state()
        : "";
  }

  private void tiers(FabricGraph graph, Output output) {
    if (json()) {
      output.json(
          Json.object(
              "hosts", Json.array(graph.hosts(), host -> FabricJson.tiers(host, graph)),
              "problems", graph.problems()));
      return;
    }
    Table table = new Table("HOST", ">TIER", "SWITCHES");
    for (String host : graph.hosts()) {
      int number = 0;
      for (ImmutableList<FabricNode> tier : graph.tiersAbove(host)) {
        table.row(host, ++number, Lists.transform(tier, FabricNode::description));
      }
    }
    table.print(output);
  }

  private void local(Session session, Output output) {
    var cables = session.ask(Fabric::localLinks);
    CounterSnapshot counters =
        session.ask(fabric -> fabric.counters(FabricLink.endsOf(cables.value().values())));
    List<Problem> problems =
        Stream.concat(
                cables.problems().stream(),
                counters.problems().stream().filter(later -> !isKnownHang(later, cables)))
            .distinct()
            .toList();
    if (json()) {
      var links =
          cables.value().entrySet().stream()
              .map(cable -> FabricJson.localLink(cable.getKey(), cable.getValue(), counters))
              .toList();
      output.json(Json.object("links", links, "problems", problems));
      return;
    }
    for (var cable : cables.value().entrySet()) {
      FabricLink link = cable.getValue();
      String heading = cable.getKey() + " goes to " + link.b() + ", " + Table.text(link.rate());
      output.line(
          heading + (fault(link).isEmpty() ? "" : ", " + fault(link)), Output.Style.HEADING);
      bothEnds(countersOf(link.a(), counters), countersOf(link.b(), counters)).print(output);
      output.line("");
    }
    output.line("Counters at 0 on both ends are not shown.");
    output.problems(problems);
  }

  private static boolean isKnownHang(Problem later, Answer<?> cables) {
    return later.isHang()
        && cables.problems().stream().anyMatch(first -> first.device().equals(later.device()));
  }

  private static CounterSet countersOf(FabricLink.End end, CounterSnapshot snapshot) {
    return snapshot
        .port(end.id())
        .map(port -> port.group(CounterGroup.PORT))
        .orElse(CounterSet.unavailable(CounterGroup.PORT, Reading.Reason.READ_FAILED, "gone"));
  }

  private static Table bothEnds(CounterSet near, CounterSet far) {
    Table table = new Table("COUNTER", ">THIS END", ">FAR END");
    Stream.concat(near.counters().stream(), far.counters().stream())
        .filter(counter -> !counter.reading().equals(Reading.of(0)))
        .map(counter -> counter.name())
        .sorted()
        .distinct()
        .forEach(name -> table.row(name, cell(near.reading(name)), cell(far.reading(name))));
    return table;
  }

  private static String cell(Reading reading) {
    return reading.isAvailable() ? reading.toString() : "-";
  }
}
