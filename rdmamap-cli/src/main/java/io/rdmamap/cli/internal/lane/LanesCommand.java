package io.rdmamap.cli.internal.lane;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.ethtool.Lanes;
import io.rdmamap.ethtool.LanesDelta;
import io.rdmamap.ethtool.Statistics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rdmamap lanes}. */
@Command(
    name = "lanes",
    description = "Shows which Ethernet priority carries the traffic, and which is being paused.",
    footer = {
      "%nA dash is a counter that the driver does not report. An RX pause stopped this",
      "host from sending; a TX pause asked the peer to stop.",
      "%nExamples:",
      "  rdmamap lanes",
      "  rdmamap lanes --device mlx5_0 --interval 2",
      "  ssh node7 ethtool -S eth2 | rdmamap lanes --file -",
      "  rdmamap lanes --earlier before.txt --file after.txt --interval 1m",
    })
public final class LanesCommand extends HostCommand {
  private static final String STANDARD_INPUT = "-";

  enum Source {
    IOCTL,
    PROGRAM
  }

  @Option(
      names = "--netdev",
      paramLabel = "NAME",
      split = ",",
      description = "Ask these netdevs, not those beneath the RDMA ports. With --file, a label.")
  private List<String> netdevs = new ArrayList<>();

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      description = "Show rates, shares and time paused over this time, such as 2 or 500ms.")
  private @Nullable Duration interval;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read saved output of 'ethtool -S'; - is standard input.")
  private @Nullable String file;

  @Option(
      names = "--earlier",
      paramLabel = "FILE",
      description = "Compare --file with this output, saved --interval before it.")
  private @Nullable String earlierFile;

  @Option(
      names = "--source",
      paramLabel = "ioctl|program",
      description = "How to ask the kernel. Default: the ioctl if it loads, else the program.")
  private @Nullable Source source;

  @Option(
      names = "--all",
      description = "Also show the priorities that are all zero, as JSON does.")
  private boolean all;

  @Option(names = "--raw", description = "Also print every statistic of the driver.")
  private boolean raw;

  @Override
  protected int run(Target target, Output output) throws InterruptedException {
    checkArgument(
        earlierFile == null || (file != null && interval != null),
        "--earlier needs --file, and the time between the two as --interval");
    if (file != null) {
      print(saved(file), RoceLanes.UNKNOWN, output);
      return 0;
    }
    LaneReader reader = LaneReader.of(target.host());
    if (source != null) {
      reader = source == Source.IOCTL ? reader.byIoctl() : reader.byProgram();
    }
    LaneSnapshot snapshot = snapshot(reader);
    if (snapshot.ports().isEmpty() && netdevs.isEmpty() && !json()) {
      reportNoDevices(target.host(), output);
      return 0;
    }
    Map<String, LanesDelta> deltas = Map.of();
    if (interval != null) {
      LaneSnapshot earlier = snapshot;
      target.pause(interval);
      snapshot = snapshot(reader);
      deltas = snapshot.since(earlier);
    }
    print(LanesReport.of(snapshot, deltas), RoceLanes.of(target), output);
    return hasFailed(snapshot) ? FAILED : 0;
  }

  /** A port with no lanes is an answer. Getting nothing for a named netdev, or no means, is not. */
  private boolean hasFailed(LaneSnapshot snapshot) {
    return netdevs.isEmpty()
        ? snapshot.lacksMeans()
        : snapshot.netdevs().values().stream().allMatch(l -> l.statistics().entries().isEmpty());
  }

  private LaneSnapshot snapshot(LaneReader reader) {
    return netdevs.isEmpty() ? reader.snapshot() : reader.snapshotOfNetdevs(netdevs);
  }

  private LanesReport saved(String name) {
    checkArgument(source == null, "give --file or --source, not both");
    checkArgument(
        netdevs.size() <= 1, "a file holds one netdev's statistics, so give one --netdev");
    checkArgument(
        interval == null || earlierFile != null,
        "a file shows one moment: --interval also needs --earlier FILE");
    checkArgument(
        !(STANDARD_INPUT.equals(name) && STANDARD_INPUT.equals(earlierFile)),
        "only one of --file and --earlier can be standard input");
    Lanes lanes = read(name);
    var problems = new ArrayList<>(lanes.problems());
    Optional<LanesDelta> delta = Optional.empty();
    if (earlierFile != null && interval != null) {
      Lanes earlier = read(earlierFile);
      problems.addAll(earlier.problems());
      delta = Optional.of(lanes.since(earlier, interval));
    }
    var entry = new LanesReport.Entry(netdevs.stream().findFirst(), List.of(), lanes, delta);
    return new LanesReport(lanes, List.of(entry), List.of(), problems);
  }

  private static Lanes read(String name) {
    return Lanes.of(
        name.equals(STANDARD_INPUT)
            ? Statistics.read(System.in, "standard input")
            : Statistics.read(Path.of(name)));
  }

  private void print(LanesReport report, RoceLanes roce, Output output) {
    if (json()) {
      output.json(report.toJson(roce, raw));
    } else {
      LanesText.print(report, roce, all, raw, output);
      output.problems(report.problems());
    }
  }
}
