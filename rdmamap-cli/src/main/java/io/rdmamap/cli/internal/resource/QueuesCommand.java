package io.rdmamap.cli.internal.resource;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.Problem;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.OwnerTotals;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.ResourceCounts;
import io.rdmamap.netlink.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rdmamap queues}. */
@Command(
    name = "queues",
    description = "Lists queue pairs and completion queues by process.",
    footer = {
      "%nExamples:",
      "  rdmamap queues",
      "  rdmamap queues --summary",
      "  rdmamap queues --state err,sqe",
      "  rdmamap queues --process 4211 --json",
    })
public final class QueuesCommand extends HostCommand {
  @Option(
      names = {"-s", "--state"},
      paramLabel = "STATE",
      split = ",",
      description =
          "Show only queue pairs in these states, such as ERR, and the processes that have one.")
  private List<String> states = new ArrayList<>();

  @Mixin private OwnerOptions owners = new OwnerOptions();

  @Option(names = "--summary", description = "Show only the totals of each process and device.")
  private boolean summary;

  /** What is shown, each list in the order of its owners. */
  record Shown(
      List<OwnerTotals> totals,
      List<QueuePair> queuePairs,
      List<CompletionQueue> completionQueues,
      List<MemoryRegion> memoryRegions,
      List<ResourceCounts> counts) {}

  @Override
  protected int run(Target target, Output output) {
    Predicate<QpState> inState = OwnerOptions.states(states, QpState.known());
    Resources all;
    Listing<ResourceCounts> counts;
    try (var netlink = RdmaNetlink.open(target.host())) {
      all = netlink.resources();
      counts = netlink.resourceCounts();
    }
    List<Problem> problems =
        ImmutableSet.copyOf(Iterables.concat(all.problems(), counts.problems())).asList();
    boolean failed =
        !problems.isEmpty()
            && all.queuePairs().completeDevices().isEmpty()
            && all.completionQueues().completeDevices().isEmpty();
    Shown shown = choose(all, counts, inState);

    if (json()) {
      output.json(Json.with(json(shown), "problems", problems));
    } else if (counts.entries().isEmpty() && problems.isEmpty()) {
      reportNoDevices(target.host(), output);
    } else {
      if (!QueuesText.print(shown, summary, output) && !failed) {
        output.line(states.isEmpty() && !owners.isGiven() ? "No queues." : "No queue matches.");
      }
      output.problems(problems);
    }
    return failed ? FAILED : 0;
  }

  /** A process is shown whole if a filter names any of its threads. */
  private Shown choose(Resources all, Listing<ResourceCounts> counts, Predicate<QpState> inState) {
    Set<Owner> named = new HashSet<>();
    Stream.of(
            all.connections().entries().stream().map(Connection::owner),
            all.queuePairs().entries().stream().map(QueuePair::owner),
            all.completionQueues().entries().stream().map(CompletionQueue::owner),
            all.memoryRegions().entries().stream().map(MemoryRegion::owner))
        .flatMap(each -> each.filter(owners::keeps))
        .forEach(owner -> named.add(owner.wholeProcess()));
    List<QueuePair> pairs =
        ofOwners(named, all.queuePairs(), QueuePair::owner).stream()
            .filter(qp -> inState.test(qp.state()))
            .toList();
    if (!states.isEmpty()) {
      named.clear();
      pairs.forEach(pair -> named.add(pair.owner().wholeProcess()));
    }
    return new Shown(
        ofOwners(named, all.totalsByOwner(), OwnerTotals::owner),
        pairs,
        ofOwners(named, all.completionQueues(), CompletionQueue::owner),
        ofOwners(named, all.memoryRegions(), MemoryRegion::owner),
        counts.entries());
  }

  private static <T> List<T> ofOwners(Set<Owner> wanted, Listing<T> all, Function<T, Owner> owner) {
    Function<T, Owner> process = owner.andThen(Owner::wholeProcess);
    return all.entries().stream()
        .filter(each -> wanted.contains(process.apply(each)))
        .sorted(Comparator.comparing(process))
        .toList();
  }

  private Map<String, Object> json(Shown shown) {
    Map<String, Object> json = Json.object("processes", shown.totals, "devices", shown.counts);
    if (!summary) {
      json.put("queuePairs", shown.queuePairs);
      json.put("completionQueues", shown.completionQueues);
      json.put("memoryRegions", shown.memoryRegions);
    }
    return json;
  }
}
