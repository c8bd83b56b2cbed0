package io.rdmamap.cli.internal.counter;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.DirectOption;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Totals;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap counters}. */
@Command(
    name = "counters",
    description = "Reads port, hardware and connection-manager counters once.",
    footer = {
      "%nExamples:",
      "  rdmamap counters",
      "  rdmamap counters --device mlx5_0:1 --all",
      "  rdmamap counters --traffic --total adapter",
      "  rdmamap counters --counter '*cnp*' --json",
    })
public final class CountersCommand extends HostCommand {
  @Mixin private CounterOptions options = new CounterOptions();

  @Mixin private DirectOption direct = new DirectOption();

  @Option(
      names = {"-a", "--all"},
      description = "Also show the counters that are 0. JSON always has them.")
  private boolean all;

  @Override
  protected int run(Target target, Output output) {
    CounterSnapshot snapshot =
        direct.apply(target.host(), output::note).counters(options.selection());
    Optional<List<Totals<Reading>>> totals = options.scope().map(snapshot::totals);
    options.warnOfUnmatched(snapshot, output);
    if (json()) {
      ObjectNode json = Json.tree(snapshot);
      if (!target.host().isLive()) {
        // A copy does not move, so the time at which it was read would only make false rates.
        json.remove("taken");
      }
      totals.ifPresent(sums -> json.putPOJO("totals", sums));
      output.json(json);
      return 0;
    }
    CountersText text = new CountersText(all || options.namesCounters(), options.includesTraffic());
    if (snapshot.devices().isEmpty()) {
      reportNoDevices(target.host(), output);
    } else if (totals.isPresent()) {
      text.print(totals.get(), output);
    } else {
      text.print(snapshot, output);
    }
    output.problems(snapshot.problems());
    return 0;
  }
}
