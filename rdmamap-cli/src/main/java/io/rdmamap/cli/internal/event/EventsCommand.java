package io.rdmamap.cli.internal.event;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.Inventory;
import io.rdmamap.netlink.KernelPushes;
import io.rdmamap.watch.RdmaWatcher;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rdmamap events}. */
@Command(
    name = "events",
    description = "Prints changes to devices, ports and GIDs as they happen.",
    footer = {
      "%nWhat the kernel announces is printed at once: devices, renames, Ethernet links and",
      "addresses. With --json, each change is one line of JSON.",
      "%nExamples:",
      "  rdmamap events",
      "  rdmamap events --json --interval 10s >> events.jsonl",
      "  rdmamap events --device mlx5_0 --count 1 --for 5m",
    })
public final class EventsCommand extends HostCommand {
  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      description = "The pause between polls of the ports' states. Default: 1 second.")
  private Duration interval = Duration.ofSeconds(1);

  @Option(
      names = "--reread",
      paramLabel = "TIME",
      description = "How often to read all else, such as LIDs and firmware. Default: 10m.")
  private @Nullable Duration reread;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "Stop after N changes. Default: never.")
  private long count = Long.MAX_VALUE;

  @Option(names = "--for", paramLabel = "TIME", description = "Stop after this long.")
  private Duration duration = Duration.ofNanos(Long.MAX_VALUE);

  @Override
  protected int run(Target target, Output output) throws InterruptedException {
    checkArgument(count > 0, "--count must be at least 1, not %s", count);
    RdmaHost host = target.host();
    RdmaWatcher.Builder settings = RdmaWatcher.builder(host).interval(interval);
    if (reread != null) {
      settings.rereadEvery(reread);
    }
    if (target.label().isEmpty()) {
      settings.pushes(KernelPushes.of(host));
    }
    EventPrinter printer = new EventPrinter(output, json(), count);
    ScheduledExecutorService scheduler =
        Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rdmamap-events").build());
    try (RdmaWatcher watcher = settings.start(scheduler, printer)) {
      Inventory first = watcher.inventory();
      output.note(
          "Watching "
              + first.ports().size()
              + " port(s) on "
              + first.devices().size()
              + " device(s).");
      printer.printFor(NANOSECONDS.convert(duration));
    } finally {
      scheduler.shutdownNow();
    }
    return 0;
  }
}
