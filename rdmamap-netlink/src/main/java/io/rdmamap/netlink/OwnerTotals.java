package io.rdmamap.netlink;

import com.google.common.math.LongMath;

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

  static final class Sum {
    private int connections;
    private int queuePairs;
    private int queuePairsInError;
    private int completionQueues;
    private long completionEntries;
    private int memoryRegions;
    private long registeredBytes;

    void addConnection() {
      connections++;
    }

    void add(QueuePair pair) {
      queuePairs++;
      queuePairsInError += pair.isInError() ? 1 : 0;
    }

    void add(CompletionQueue queue) {
      completionQueues++;
      completionEntries += queue.depth();
    }

    void add(MemoryRegion region) {
      memoryRegions++;
      if (!region.coversAddressSpace()) {
        registeredBytes = LongMath.saturatedAdd(registeredBytes, region.bytes());
      }
    }

    OwnerTotals of(Owner owner) {
      return new OwnerTotals(
          owner,
          connections,
          queuePairs,
          queuePairsInError,
          completionQueues,
          completionEntries,
          memoryRegions,
          registeredBytes);
    }
  }
}
