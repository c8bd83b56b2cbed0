package io.rdmamap.testkit;

import io.rdmamap.internal.call.PushSource;
import io.rdmamap.internal.call.PushSource.Receiver;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Announces a simulated host's changes, as far as the kernel would. */
final class FakePushes implements PushSource {
  private final List<Receiver> receivers = new CopyOnWriteArrayList<>();
  private volatile boolean losing;

  @Override
  public Subscription subscribe(Receiver receiver) {
    receivers.add(receiver);
    return () -> receivers.remove(receiver);
  }

  void device(String name) {
    push(receiver -> receiver.device(name));
  }

  void netdev(String name) {
    push(receiver -> receiver.netdev(name));
  }

  void overflowDuring(Runnable changes) {
    losing = true;
    try {
      changes.run();
    } finally {
      losing = false;
      push(Receiver::overflow);
    }
  }

  private void push(Consumer<Receiver> push) {
    if (!losing) {
      receivers.forEach(push);
    }
  }
}
