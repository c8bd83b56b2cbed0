package io.rdmamap.netlink.internal.push;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.call.PushSource;
import io.rdmamap.internal.call.PushSource.Receiver;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.KernelSocket;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.internal.linux.SystemCallException;
import io.rdmamap.internal.live.LiveSystem;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The running kernel's announcements. RDMA netlink's own are not used: they need Linux 6.12, tell
 * less than uevents do, and asking for them loads {@code ib_core}.
 */
public record LivePushes(Path root) implements PushSource {
  private static final int UEVENT_GROUP = 1;
  private static final int LINK_GROUP = 1;
  private static final int IPV4_GROUP = 5;
  private static final int IPV6_GROUP = 9;

  @Override
  public Subscription subscribe(Receiver receiver) {
    if (!LiveSystem.showsRunningKernel(root)) {
      throw refusal(Problem.Kind.UNSUPPORTED, "the root " + root + " is not its sysfs", null);
    }
    KernelSocket devices = open(KernelSocket.UEVENT, UEVENT_GROUP);
    KernelSocket netdevs;
    try {
      netdevs = open(KernelSocket.ROUTE, LINK_GROUP, IPV4_GROUP, IPV6_GROUP);
    } catch (RdmaException e) {
      devices.close();
      throw e;
    }
    Pump.Decoder uevents = data -> Announcements.uevent(data, receiver);
    Pump.Decoder routes = data -> Announcements.route(data, receiver, netdevs::send);
    List<Pump> pumps =
        List.of(
            new Pump("devices", devices, receiver, uevents),
            new Pump("netdevs", netdevs, receiver, routes));
    pumps.forEach(Pump::start);
    return () -> pumps.forEach(Pump::end);
  }

  private static KernelSocket open(int protocol, int... groups) {
    try {
      return KernelSocket.open(protocol, groups);
    } catch (NativeAccess.Unavailable e) {
      throw refusal(Problem.Kind.UNSUPPORTED, e.getMessage(), e);
    } catch (SystemCallException e) {
      throw refusal(Errno.kindOf(e.errno()), e.getMessage(), e);
    }
  }

  static RdmaException refusal(Problem.Kind kind, @Nullable String why, @Nullable Throwable cause) {
    return new RdmaException(kind, "cannot listen to the kernel: " + why, cause);
  }
}
