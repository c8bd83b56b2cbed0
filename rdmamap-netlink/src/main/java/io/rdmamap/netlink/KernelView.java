package io.rdmamap.netlink;

import com.google.common.base.Suppliers;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.netlink.internal.message.Conversation;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import io.rdmamap.netlink.internal.message.QueryFailure;
import io.rdmamap.netlink.internal.nldev.DeviceReplies;
import io.rdmamap.netlink.internal.nldev.KernelDevice;
import io.rdmamap.netlink.internal.nldev.Nldev;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps two hosts' data apart. A socket speaks for this process's kernel, while a host's root may
 * be a copy of another machine, so a device counts only if both show its name with one node GUID.
 */
final class KernelView {
  /** The host's devices that the kernel has too, in the host's order, and why not the others. */
  record Match(List<KernelDevice> devices, List<Problem> problems) {}

  private final RdmaHost host;
  private final Conversation conversation;
  private final Supplier<Boolean> sameKernel = Suppliers.memoize(this::isSameKernel);
  private Map<String, KernelDevice> listed = Map.of();

  KernelView(RdmaHost host, Conversation conversation) {
    this.host = host;
    this.conversation = conversation;
  }

  Conversation conversation() {
    return conversation;
  }

  /** Pairs up the host's devices. If it has none, the kernel is not asked. */
  Match match() {
    List<String> names = host.deviceNames();
    if (names.isEmpty()) {
      return new Match(List.of(), List.of());
    }
    refresh();
    List<KernelDevice> devices = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    for (String name : names) {
      Optional<KernelDevice> found = find(name, host.nodeGuid(name));
      found.ifPresent(devices::add);
      if (found.isEmpty()) {
        Problem problem = Problem.of(Problem.Kind.UNSUPPORTED, "netlink:" + name, whyNot(name));
        problems.add(problem.withAspect(Problem.Aspect.RESOURCES).withDevice(name));
      }
    }
    if (devices.isEmpty()) {
      throw otherHost();
    }
    return new Match(devices, problems);
  }

  /** Throws unless the socket's kernel is the one that the root shows. */
  Optional<NamespaceMode> namespaceMode() {
    if (match().devices().isEmpty() && !sameKernel.get()) {
      throw otherHost();
    }
    List<NamespaceMode> mode = new ArrayList<>(1);
    try {
      conversation.exchange(
          Nldev.single(Nldev.SYS_GET),
          reply -> {
            if (reply.next(Nldev.NETNS_MODE)) {
              mode.add(reply.u8() == 0 ? NamespaceMode.EXCLUSIVE : NamespaceMode.SHARED);
            }
          });
    } catch (QueryFailure e) {
      if (e.errno() != Errno.EINVAL) {
        throw e;
      }
    }
    return mode.stream().findFirst();
  }

  void refresh() {
    Map<String, KernelDevice> devices = new HashMap<>();
    try {
      conversation.exchange(
          Nldev.dump(Nldev.GET),
          reply -> {
            KernelDevice device = DeviceReplies.device(reply);
            devices.put(device.name(), device);
          });
    } catch (QueryFailure e) {
      throw new QueryFailure("cannot list the RDMA devices: " + e.getMessage(), e);
    }
    listed = devices;
  }

  /** Looks in the list of the last {@link #refresh}. */
  Optional<KernelDevice> find(String name, Optional<Guid> nodeGuid) {
    return Optional.ofNullable(listed.get(name))
        .filter(device -> LiveSystem.isSameDevice(nodeGuid, device.nodeGuid(), sameKernel::get));
  }

  String whyNot(String name) {
    return listed.containsKey(name)
        ? "its node GUID does not show it to be this kernel's device of that name"
        : "the kernel has no such device in this process's network namespace";
  }

  /**
   * Any mounted sysfs is the running kernel's, and whoever gave the host a source vouches for it.
   */
  private boolean isSameKernel() {
    return host.source(NetlinkSource.class).isPresent()
        || LiveSystem.showsRunningKernel(host.root());
  }

  private NetlinkUnavailableException otherHost() {
    return new NetlinkUnavailableException(
        "no device under "
            + host.root()
            + " is one that this process's kernel shows it; that root is another host's, or another"
            + " network namespace's");
  }
}
