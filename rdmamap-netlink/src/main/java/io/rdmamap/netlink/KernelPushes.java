package io.rdmamap.netlink;

import io.rdmamap.RdmaHost;
import io.rdmamap.internal.call.PushSource;
import io.rdmamap.netlink.internal.push.LivePushes;

/**
 * Wakes a watcher at once when the kernel announces that an RDMA device came, went or was renamed,
 * or that a netdev's link, name, MTU or addresses changed. It needs no privilege.
 *
 * <pre>{@code
 * RdmaWatcher.builder(host).pushes(KernelPushes.of(host)).start(scheduler, listener);
 * }</pre>
 *
 * <p>An InfiniBand port's state is announced only to verbs contexts, so it waits for a turn. So do
 * the netdevs of any network namespace but that of the thread that starts the watcher.
 */
public final class KernelPushes {
  private KernelPushes() {}

  /**
   * Returns the host's own {@link PushSource} if it has one, as a simulated host does, or else the
   * running kernel's. Each subscription to that holds two sockets and two daemon threads; it is
   * refused if the host's root is a copy.
   */
  @SuppressWarnings("exports") // Callers only pass it on to the watcher.
  public static PushSource of(RdmaHost host) {
    return host.source(PushSource.class).orElseGet(() -> new LivePushes(host.root()));
  }
}
