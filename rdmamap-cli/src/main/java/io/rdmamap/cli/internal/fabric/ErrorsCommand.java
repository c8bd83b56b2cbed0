package io.rdmamap.cli.internal.fabric;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Counter;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.PortErrors;
import io.rdmamap.fabric.Sweep;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rdmamap fabric errors}. */
@Command(
    name = "errors",
    description = "Lists the ports that have counted errors, or watches for those that move.",
    footer = {
      "%nExamples:",
      "  rdmamap fabric errors",
      "  rdmamap fabric errors --interval 30 --json",
    })
final class ErrorsCommand extends AskingCommand {
  private static final Duration USUAL_INTERVAL = Duration.ofSeconds(10);

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      description = "Sweep again after each such pause, and report only what moved or changed.")
  private @Nullable Duration interval;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "Stop after N such reports, by default 10 seconds apart.")
  private @Nullable Long count;

  @Override
  void run(Session session, Output output) throws InterruptedException {
    checkArgument(count == null || count > 0, "--count must be at least 1, not %s", count);
    Sweep sweep = session.ask(Fabric::sweep);
    if (interval == null && count == null) {
      if (json()) {
        output.json(FabricJson.errors(sweep));
      } else {
        print(sweep, sweep.errors(), false, output);
      }
      return;
    }
    output.note("Watching " + sweep.graph().nodes().size() + " nodes.");
    for (long n = 0; (count == null || n < count) && output.flush(); n++) {
      session.target().pause(interval == null ? USUAL_INTERVAL : interval);
      Sweep earlier = sweep;
      sweep = session.ask(fabric -> fabric.sweep(earlier));
      if (json()) {
        output.jsonLine(FabricJson.moved(sweep));
      } else {
        sweep.removedLinks().forEach(link -> output.line("Link down: " + link, Output.Style.BAD));
        sweep.addedLinks().forEach(link -> output.line("Link up: " + link));
        sweep.removedNodes().forEach(node -> output.line("Node gone: " + node, Output.Style.BAD));
        sweep.addedNodes().forEach(node -> output.line("Node new: " + node));
        print(sweep, sweep.moved(), true, output);
      }
    }
  }

  private static void print(Sweep sweep, List<PortErrors> ports, boolean moved, Output output) {
    Table table =
        new Table("PORT", "NAME", "COUNTER", ">TOTAL", moved ? ">MOVED" : "", "OTHER END");
    for (PortErrors port : ports) {
      for (Counter counter : port.counters().counters()) {
        Change change = port.moved().get(counter.name());
        if (moved ? change != null : counter.reading().doubleValue() > 0) {
          table.row(
              port.end().id(),
              port.end().node().description(),
              counter.name(),
              counter.reading(),
              change == null ? "" : change,
              port.peer());
        }
      }
    }
    table.printIfAny(output);
    output.line(
        "Nodes: "
            + sweep.graph().nodes().size()
            + (moved ? ". Ports whose errors moved: " : ". Ports with errors: ")
            + ports.size()
            + (sweep.problems().isEmpty() ? "." : ", but not all could be read."));
    output.problems(sweep.problems());
  }
}
