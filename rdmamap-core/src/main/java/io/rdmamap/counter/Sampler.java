package io.rdmamap.counter;

/**
 * Reads the same counters again and again at the least cost, by keeping their files open. It
 * follows devices as they are added, renamed and removed.
 *
 * <p>A counter folder that appears later, as when {@code ib_cm} is loaded, is seen within 10
 * seconds. An unsupported counter is tried once an hour. If the process runs out of descriptors,
 * the sampler halves its budget and takes the sample again. On mlx5 it first reads {@code
 * rx_write_requests}, selected or not, since only that refills the driver's cache of hardware
 * counters.
 *
 * <p>Safe for use by several threads, which take turns. An interrupt neither stops a sample nor
 * harms later ones, and the thread keeps its interrupt status.
 *
 * <p>Only this library implements this interface, and later releases may add methods to it.
 */
public interface Sampler extends AutoCloseable {
  /**
   * How many files a sampler keeps open unless told otherwise. Each holds a page of kernel memory.
   */
  int DEFAULT_MAX_OPEN_FILES = 16_384;

  /**
   * Takes a snapshot: one read for each selected counter that the hardware supports, and one for
   * each port's rate and, with {@link CounterSelection#withPortState}, its state.
   *
   * @throws IllegalStateException if the sampler is closed
   */
  CounterSnapshot sample();

  /** Closes every file. It does not wait for a read in progress, whose files close when it ends. */
  @Override
  void close();
}
