package io.rdmamap.netlink.internal.kernel;

import com.google.common.base.Suppliers;
import io.rdmamap.RdmaHost;
import io.rdmamap.cable.Cable;
import io.rdmamap.cable.Fec;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.LinkHistory.Link;
import io.rdmamap.internal.cable.AdapterFiles;
import io.rdmamap.internal.cable.CableSource;
import io.rdmamap.internal.cable.DriverStatistics;
import io.rdmamap.internal.cable.ModuleMemory;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.InterfaceSocket;
import io.rdmamap.internal.linux.KernelSocket;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.internal.linux.SystemCallException;
import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.netlink.internal.message.QueryFailure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/**
 * Asks the running kernel about those netdevs and adapters of a root that are this process's too.
 */
public final class RunningCables implements CableSource {
  private static final Supplier<Optional<DriverStatistics>> STATISTICS =
      Suppliers.memoize(
          () ->
              ServiceLoader.load(DriverStatistics.class, RunningCables.class.getClassLoader())
                  .findFirst());

  private final RdmaHost host;
  private final Supplier<Boolean> isLive;
  private final GenericNetlink netlink =
      new GenericNetlink(() -> new LiveSocket(KernelSocket.open(KernelSocket.GENERIC)));
  private final Map<String, Integer> indexes = new HashMap<>();

  /** Returns a source that is only to be {@linkplain #open opened}. */
  public RunningCables(RdmaHost host) {
    this(host, Suppliers.memoize(host::isLive));
  }

  private RunningCables(RdmaHost host, Supplier<Boolean> isLive) {
    this.host = host;
    this.isLive = isLive;
  }

  @Override
  public CableSource open() {
    return new RunningCables(host, isLive);
  }

  @Override
  public boolean isSlow() {
    return isLive.get();
  }

  @Override
  public Link link(String netdev) {
    int index = indexOf(netdev);
    int family = netlink.family(EthtoolNl.FAMILY);
    try {
      return netlink.one(EthtoolNl.linkQuery(family, index, true), EthtoolNl::link);
    } catch (QueryFailure e) {
      if (e.errno() != Errno.EINVAL && e.errno() != Errno.EOPNOTSUPP) {
        throw e;
      }
      return netlink.one(EthtoolNl.linkQuery(family, index, false), EthtoolNl::link);
    }
  }

  @Override
  public Fec fec(String netdev) {
    FecCounts counts = fecByNetlink(indexOf(netdev));
    try {
      STATISTICS
          .get()
          .ifPresent(
              all ->
                  all.of(netdev)
                      .forEach(each -> counts.addStatistic(each.getKey(), each.getValue())));
    } catch (RdmaException e) {
      if (counts.isEmpty()) {
        throw e;
      }
    }
    if (counts.isEmpty()) {
      throw unsupported("the driver reports no FEC");
    }
    return counts.toFec();
  }

  private FecCounts fecByNetlink(int index) {
    try {
      return netlink.one(
          EthtoolNl.fecQuery(netlink.family(EthtoolNl.FAMILY), index), EthtoolNl::fec);
    } catch (RdmaException e) {
      if (e.kind() != Problem.Kind.UNSUPPORTED) {
        throw e;
      }
      return new FecCounts(); // Before Linux 5.13 the driver's statistics are all that there is.
    }
  }

  @Override
  public ModuleMemory module(String netdev) {
    int index = indexOf(netdev);
    int family = netlink.family(EthtoolNl.FAMILY);
    try {
      return ModuleMemory.fetch(
          (address, page, offset, length) ->
              netlink.one(
                  EthtoolNl.moduleQuery(family, index, address, page, offset, length),
                  reply -> EthtoolNl.module(reply, length)));
    } catch (QueryFailure e) {
      String why =
          switch (e.kind()) {
            case DENIED -> "reading a module takes CAP_NET_ADMIN";
            case UNSUPPORTED -> "the driver cannot read a module";
            default -> "the cage is empty, or the module cannot be read: " + e.getMessage();
          };
      throw new RdmaException(e.kind(), why, e);
    }
  }

  @Override
  public List<Cable.Reporter> reporters(String handle) {
    if (!isLive.get()) {
      throw unsupported("the root is a copy, whose drivers cannot be asked");
    }
    return AdapterFiles.handlesAt(host.root(), handle).stream()
        .flatMap(each -> reportersOf(each).stream())
        .toList();
  }

  private List<Cable.Reporter> reportersOf(String handle) {
    try {
      return netlink
          .all(
              Devlink.query(netlink.family(Devlink.FAMILY), handle),
              reply -> Devlink.reporter(reply, handle))
          .stream()
          .flatMap(Optional::stream)
          .toList();
    } catch (QueryFailure e) {
      if (e.errno() != Errno.ENODEV) {
        throw e;
      }
      return List.of();
    }
  }

  private int indexOf(String name) {
    return indexes.computeIfAbsent(name, this::localIndexOf);
  }

  private int localIndexOf(String name) {
    Netdev netdev = LiveSystem.isNetdevName(name) ? host.netdev(name).orElse(null) : null;
    if (netdev == null) {
      throw new RdmaException(Problem.Kind.VANISHED, "there is no such netdev", null);
    }
    try {
      if (LiveSystem.whyNotLocal(netdev, InterfaceSocket.identify(name)).isPresent()) {
        throw unsupported("the netdev is not in this process's network namespace");
      }
    } catch (NativeAccess.Unavailable e) {
      throw unsupported("no system call can be made: " + e.getMessage());
    } catch (SystemCallException e) {
      throw new RdmaException(
          Errno.kindOf(e.errno()), "cannot identify the netdev: " + e.getMessage(), e);
    }
    return netdev.index().orElseThrow();
  }

  private static RdmaException unsupported(String why) {
    return new RdmaException(Problem.Kind.UNSUPPORTED, why, null);
  }

  @Override
  public void close() {
    netlink.close();
  }
}
