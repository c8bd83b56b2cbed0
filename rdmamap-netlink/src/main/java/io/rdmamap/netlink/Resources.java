package io.rdmamap.netlink;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.rdmamap.device.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Everything that has an owner, read in one go.
 *
 * @param connections the rdma_cm IDs
 * @param queuePairs the queue pairs
 * @param completionQueues the completion queues
 * @param memoryRegions the memory regions
 */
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

    Map<Owner, OwnerTotals.Sum> sums = new TreeMap<>();
    Function<Owner, OwnerTotals.Sum> sum =
        owner -> sums.computeIfAbsent(owner.wholeProcess(), unused -> new OwnerTotals.Sum());
    MergedConnection.merge(on(complete, connections(), Connection::device))
        .forEach(merged -> sum.apply(merged.connection().owner()).addConnection());
    on(complete, queuePairs(), QueuePair::device).forEach(qp -> sum.apply(qp.owner()).add(qp));
    on(complete, completionQueues(), CompletionQueue::device)
        .forEach(cq -> sum.apply(cq.owner()).add(cq));
    on(complete, memoryRegions(), MemoryRegion::device)
        .forEach(mr -> sum.apply(mr.owner()).add(mr));
    return Listing.of(
        Iterables.transform(sums.entrySet(), entry -> entry.getValue().of(entry.getKey())),
        complete,
        problems());
  }

  private List<Listing<?>> listings() {
    return List.of(connections(), queuePairs(), completionQueues(), memoryRegions());
  }

  private static <T> List<T> on(Set<String> devices, Listing<T> all, Function<T, String> device) {
    return all.entries().stream().filter(each -> devices.contains(device.apply(each))).toList();
  }
}
