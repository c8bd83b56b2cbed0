package io.rdmamap.support;

import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.Problem;
import io.rdmamap.watch.InventoryListener;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;

/** Keeps what a watcher says. */
public class Heard implements InventoryListener {
  public final BlockingQueue<InventoryChange> changes = new LinkedBlockingQueue<>();
  public final List<List<Problem>> problems = new CopyOnWriteArrayList<>();
  public final List<Throwable> failures = new CopyOnWriteArrayList<>();

  @Override
  public void onChange(InventoryChange change) {
    changes.add(change);
  }

  @Override
  public void onProblems(List<Problem> current) {
    problems.add(current);
  }

  @Override
  public void onFailure(Throwable failure) {
    failures.add(failure);
  }

  /** Returns the changes since the last call, in words. */
  public List<String> take() {
    List<InventoryChange> taken = new ArrayList<>();
    changes.drainTo(taken);
    return taken.stream().map(InventoryChange::toString).toList();
  }
}
