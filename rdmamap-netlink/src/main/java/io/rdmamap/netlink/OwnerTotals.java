package io.rdmamap.netlink;

import com.google.auto.value.AutoValue;
import com.google.common.math.LongMath;

/** What one process or kernel module holds, over all devices. */
@AutoValue
public abstract class OwnerTotals {
  OwnerTotals() {}

  /** The process, with its threads taken together, or the module. */
  public abstract Owner owner();

  /** Its rdma_cm IDs, with a wildcard listener counted once. */
  public abstract int connections();

  /** Its queue pairs. */
  public abstract int queuePairs();

  /** Those of them that are {@linkplain QueuePair#isInError in error}. */
  public abstract int queuePairsInError();

  /** Its completion queues. */
  public abstract int completionQueues();

  /** The sum of their depths. */
  public abstract long completionEntries();

  /** Its memory regions. */
  public abstract int memoryRegions();

  /**
   * The sum of their lengths, but for those that {@linkplain MemoryRegion#coversAddressSpace cover
   * the address space}. Memory that is registered twice counts twice.
   */
  public abstract long registeredBytes();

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
      return new AutoValue_OwnerTotals(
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
