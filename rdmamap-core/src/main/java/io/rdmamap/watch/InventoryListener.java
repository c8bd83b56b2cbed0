package io.rdmamap.watch;

import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.Problem;
import java.util.List;

/**
 * Hears from an {@link RdmaWatcher}, on a thread of its scheduler. Calls come one at a time and in
 * order, and the next turn waits for them.
 */
@FunctionalInterface
public interface InventoryListener {
  /** Called for each change. {@link RdmaWatcher#inventory()} already shows it. */
  void onChange(InventoryChange change);

  /**
   * Called with all that the watcher cannot read at present, whenever that differs from before. An
   * empty list means that everything can be read again. An adapter that hangs shows here alone.
   */
  default void onProblems(List<Problem> problems) {}

  /**
   * Called with whatever the other two methods threw, or a turn did. The watcher goes on. By
   * default it is passed to the thread's handler of uncaught exceptions.
   */
  default void onFailure(Throwable failure) {
    Thread thread = Thread.currentThread();
    thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
  }
}
