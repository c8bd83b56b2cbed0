package io.rdmamap.cli.internal.counter;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.DirectOption;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap watch}. */
@Command(
    name = "watch",
    description = "Shows live rates, utilisation and the error counters that move.",
    footer = {
      "%nA terminal is redrawn; a pipe gets plain lines, or JSON Lines with --json.",
      "%nExamples:",
      "  rdmamap watch",
      "  rdmamap watch --interval 200ms --traffic --total host",
      "  rdmamap watch --count 10 --json > rates.jsonl",
    })
public final class WatchCommand extends HostCommand {
  @Mixin private CounterOptions options = new CounterOptions();

  @Mixin private DirectOption direct = new DirectOption();

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      description = "The pause between samples, such as 2, 0.5 or 250ms. Default: 1 second.")
  private Duration interval = Duration.ofSeconds(1);

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "Stop after N reports. Default: never.")
  private long count = Long.MAX_VALUE;

  @Override
  protected int run(Target target, Output output) throws InterruptedException {
    checkArgument(count > 0, "--count must be at least 1, not %s", count);
    try (Sampler sampler =
        direct
            .apply(target.host(), output::note)
            .sampler(options.selection().or(CounterSelection.traffic()).withPortState())) {
      CounterSnapshot earlier = sampler.sample();
      options.warnOfUnmatched(earlier, output);
      if (earlier.devices().isEmpty()) {
        output.note(
            "No RDMA devices yet; any that appears will be shown. 'rdmamap list' suggests what to try.");
      }
      Set<Problem> reported = Set.of();
      Duration time = Duration.ZERO;
      for (long n = 0; n < count && output.flush(); n++) {
        target.pause(interval);
        CounterSnapshot later = sampler.sample();
        CounterDelta delta = later.since(earlier);
        time = time.plus(delta.elapsed());
        if (json()) {
          ObjectNode line = Json.timed(delta, Instant.now().toString());
          line.putPOJO("problems", later.problems());
          options.scope().ifPresent(scope -> line.putPOJO("totals", delta.totals(scope)));
          output.jsonLine(line);
        } else {
          if (output.isTerminal()) {
            output.clearScreen();
            reported = Set.of();
          }
          new WatchText(time, options.namesCounters())
              .table(delta, options.scope())
              .print(output, n == 0 || output.isTerminal());
          Set<Problem> current = ImmutableSet.copyOf(later.problems());
          output.problems(Sets.difference(current, reported));
          reported = current;
        }
        earlier = later;
      }
    }
    return 0;
  }
}
