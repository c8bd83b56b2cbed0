package io.rdmamap.netlink;

import com.google.common.math.LongMath;
import java.util.List;

/**
 * What one process or kernel module holds, over all devices.
 *
 * @param owner the process, with its threads taken together, or the module
 * @param connections its rdma_cm IDs, with a wildcard listener counted once
 * @param queuePairs its queue pairs
 * @param queuePairsInError those of them that are {@linkplain QueuePair#isInError in error}
 * @param completionQueues its completion queues
 * @param completionEntries the sum of their depths
 * @param memoryRegions its memory regions
 * @param registeredBytes the sum of their lengths, but for those that {@linkplain
 *     MemoryRegion#coversAddressSpace cover the address space}. Memory that is registered twice
 *     counts twice.
 */
public record OwnerTotals(
    Owner owner,
    int connections,
    int queuePairs,
    int queuePairsInError,
    int completionQueues,
    long completionEntries,
    int memoryRegions,
    long registeredBytes) {

  static OwnerTotals of(
      Owner owner,
      int connections,
      List<QueuePair> pairs,
      List<CompletionQueue> queues,
      List<MemoryRegion> regions) {
    return new OwnerTotals(
        owner,
        connections,
        pairs.size(),
        (int) pairs.stream().filter(QueuePair::isInError).count(),
        queues.size(),
        queues.stream().mapToLong(CompletionQueue::depth).sum(),
        regions.size(),
        regions.stream()
            .filter(region -> !region.coversAddressSpace())
            .mapToLong(MemoryRegion::bytes)
            .reduce(0, LongMath::saturatedAdd));
  }
}
