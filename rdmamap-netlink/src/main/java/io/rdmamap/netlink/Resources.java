package io.rdmamap.netlink;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.rdmamap.device.Problem;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Everything that has an owner, read in one go. */
public record Resources(
    Listing<Connection> connections,
    Listing<QueuePair> queuePairs,
    Listing<CompletionQueue> completionQueues,
    Listing<MemoryRegion> memoryRegions) {

  /** Returns the problems of all four listings, each once. */
  public ImmutableList<Problem> problems() {
    var problems = ImmutableSet.<Problem>builder();
    listings().forEach(listing -> problems.addAll(listing.problems()));
    return problems.build().asList();
  }

  /**
   * Adds up what each owner holds, in the owners' order. A device on which any list failed is left
   * out, so that what was not read does not pass for 0.
   */
  public Listing<OwnerTotals> totalsByOwner() {
    Set<String> complete = new LinkedHashSet<>(connections().completeDevices());
    listings().forEach(listing -> complete.retainAll(listing.completeDevices()));

    var ids = byOwner(complete, connections, Connection::device, Connection::owner);
    var pairs = byOwner(complete, queuePairs, QueuePair::device, QueuePair::owner);
    var queues =
        byOwner(complete, completionQueues, CompletionQueue::device, CompletionQueue::owner);
    var regions = byOwner(complete, memoryRegions, MemoryRegion::device, MemoryRegion::owner);
    Set<Owner> owners = new TreeSet<>();
    List.of(ids, pairs, queues, regions).forEach(held -> owners.addAll(held.keySet()));
    List<OwnerTotals> totals = new ArrayList<>();
    for (Owner each : owners) {
      int merged = MergedConnection.merge(ids.get(each)).size();
      totals.add(
          OwnerTotals.of(each, merged, pairs.get(each), queues.get(each), regions.get(each)));
    }
    return Listing.of(totals, complete, problems());
  }

  private List<Listing<?>> listings() {
    return List.of(connections(), queuePairs(), completionQueues(), memoryRegions());
  }

  private static <T> ListMultimap<Owner, T> byOwner(
      Set<String> devices, Listing<T> all, Function<T, String> device, Function<T, Owner> owner) {
    return Multimaps.index(
        Iterables.filter(all, each -> devices.contains(device.apply(each))),
        each -> owner.apply(each).wholeProcess());
  }
}
