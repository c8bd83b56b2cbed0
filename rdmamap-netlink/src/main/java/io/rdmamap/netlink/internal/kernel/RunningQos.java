package io.rdmamap.netlink.internal.kernel;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.InterfaceSocket;
import io.rdmamap.internal.linux.KernelSocket;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.internal.linux.NativeMemory;
import io.rdmamap.internal.linux.SystemCallException;
import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.internal.qos.QosSource;
import io.rdmamap.netlink.internal.message.Conversation;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import io.rdmamap.netlink.internal.message.QueryFailure;
import io.rdmamap.qos.NetdevQos;
import java.time.Duration;
import java.util.Optional;

/** Asks the running kernel about those netdevs of a host's root that are this process's too. */
public record RunningQos(RdmaHost host) implements QosSource {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
  private static final int ETHTOOL_GPAUSEPARAM = 0x12;

  @Override
  public NetdevQos query(String name) {
    NetdevQos.Builder qos = NetdevQos.builder(name);
    Netdev netdev = LiveSystem.isNetdevName(name) ? host.netdev(name).orElse(null) : null;
    if (netdev == null) {
      throw new RdmaException(Problem.Kind.VANISHED, "there is no such netdev", null);
    }
    try {
      Optional<String> foreign = LiveSystem.whyNotLocal(netdev, InterfaceSocket.identify(name));
      if (foreign.isPresent()) {
        return qos.whyNoDcb("it cannot be asked from here: " + foreign.get()).build();
      }
      globalPause(name).ifPresent(qos::globalPause);
    } catch (NativeAccess.Unavailable e) {
      return qos.whyNoDcb("no system call can be made: " + e.getMessage()).build();
    } catch (SystemCallException e) {
      throw new RdmaException(
          Errno.kindOf(e.errno()), "cannot identify the netdev: " + e.getMessage(), e);
    }
    return withDcb(qos, netdev);
  }

  private static NetdevQos withDcb(NetdevQos.Builder qos, Netdev netdev) {
    NetlinkSource routing = () -> new LiveSocket(KernelSocket.open(KernelSocket.ROUTE));
    try (var conversation = new Conversation(routing, TIME_LIMIT)) {
      conversation.exchange(Dcbnl.query(netdev.name()), reply -> Dcbnl.decode(reply, qos));
    } catch (NetlinkUnavailableException e) {
      return qos.whyNoDcb("no netlink socket can be opened: " + e.getCause()).build();
    } catch (QueryFailure e) {
      if (e.errno() != Errno.EOPNOTSUPP) {
        throw e;
      }
      return qos.whyNoDcb("its driver has no DCB").build();
    }
    NetdevQos answer = qos.build();
    // mlx5's firmware has a priority for every DSCP, but its driver may list only those set.
    return answer.defaultPriority().isPresent() || netdev.driver().equals(Optional.of("mlx5_core"))
        ? answer
        : qos.defaultPriority(0).build();
  }

  /** Empty if the driver does not say, as that of a virtual function or a veth. */
  private static Optional<NetdevQos.GlobalPause> globalPause(String name) {
    try (var socket = new InterfaceSocket(name);
        var block = NativeMemory.allocate(4 * Integer.BYTES)) {
      // struct ethtool_pauseparam has four words: the command, autoneg, rx_pause and tx_pause.
      block.bytes().putInt(0, ETHTOOL_GPAUSEPARAM);
      socket.ethtool(block);
      boolean tx = block.bytes().getInt(12) != 0;
      return Optional.of(
          block.bytes().getInt(8) != 0
              ? (tx ? NetdevQos.GlobalPause.BOTH : NetdevQos.GlobalPause.RX)
              : (tx ? NetdevQos.GlobalPause.TX : NetdevQos.GlobalPause.OFF));
    } catch (SystemCallException unsupported) {
      return Optional.empty();
    }
  }
}
