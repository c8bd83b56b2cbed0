package io.rdmamap.ethtool;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.ethtool.internal.source.NamespaceSource;
import io.rdmamap.internal.call.DriverCall;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.name.NaturalOrder;
import io.rdmamap.internal.port.Ports;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Reads a host's priority lanes, by the ethtool ioctl on JDK 22 or with JNA, and else by running
 * {@code ethtool -S}.
 *
 * <p>The kernel is asked only for a netdev that has the same interface index and hardware address
 * under the host's root as in this process's network namespace. So this machine mounted at {@code
 * /host} gets its lanes, and a copy of another machine's tree does not.
 *
 * <p>Safe for concurrent use; it keeps nothing open. Each call asks the driver of each physical
 * Ethernet netdev once. That takes the kernel's network configuration lock and may ask firmware, so
 * poll in seconds, not milliseconds.
 */
public final class LaneReader {
  private static final int IPOIB_ADDRESS_CHARS = 20 * 3 - 1;

  private final RdmaHost host;

  private LaneReader(RdmaHost host) {
    this.host = requireNonNull(host);
  }

  /** A reader for this host. Nothing is read or loaded yet. */
  public static LaneReader of(RdmaHost host) {
    return new LaneReader(host);
  }

  /**
   * This reader, asking the running kernel only by the ioctl.
   *
   * @throws RdmaException if neither the JDK's foreign functions nor JNA can be used
   */
  public LaneReader byIoctl() {
    return of(host.toBuilder().source(EthtoolSource.class, EthtoolSource.ioctl()).build());
  }

  /** This reader, asking the running kernel only through {@code ethtool -S}, for 5 s at most. */
  public LaneReader byProgram() {
    return of(host.toBuilder().source(EthtoolSource.class, EthtoolSource.program()).build());
  }

  /** The section that adds lanes to a capture, at the cost of one {@link #snapshot()}. */
  public static CaptureSection captureSection() {
    return new EthtoolCapture();
  }

  /**
   * The lanes of exactly this netdev, which need have no RDMA port.
   *
   * @throws RdmaException if its statistics cannot be had
   */
  public Lanes netdev(String name) {
    Lanes lanes = lookUp(() -> read(name));
    if (lanes.statistics().entries().isEmpty()) {
      throw new RdmaException(
          Problem.Kind.UNSUPPORTED,
          "the driver of " + name + " reports no ethtool statistics",
          null);
    }
    return lanes;
  }

  private Lanes read(String name) {
    try {
      var raw = DriverCall.make("ethtool:" + name, ask(name));
      return Lanes.of(
          Statistics.of(
              Lists.transform(raw, each -> new Statistic(each.getKey(), each.getValue()))));
    } catch (IOException e) {
      throw new RdmaException(
          Problem.Kind.TIMED_OUT, "the driver of " + name + " gave " + e.getMessage(), e);
    }
  }

  /** Reads what sysfs says of a netdev, and returns the call that asks its driver. */
  private DriverCall<List<Map.Entry<String, Long>>> ask(String name) {
    EthtoolSource source = host.source(EthtoolSource.class).orElseGet(EthtoolSource::system);
    if (source instanceof NamespaceSource live) {
      NamespaceSource.checkName(name);
      Netdev netdev =
          host.netdev(name)
              .orElseThrow(() -> NamespaceSource.noSuchInterface(name, " under " + host.root()));
      return () -> {
        live.checkIsLocal(netdev, host.root());
        return live.statistics(name);
      };
    }
    return () -> source.statistics(name);
  }

  private <T> T lookUp(Supplier<T> work) {
    return host.source(Supervisor.class).orElse(Supervisor.NONE).lookUp("ethtool", work);
  }

  /** The lanes beneath one port, or why there are none. */
  public PortLanes port(PortId port) {
    return requireNonNull(snapshotOfPorts(List.of(port)).ports().get(port));
  }

  /** The lanes beneath every port that the host's filter lets through. */
  public LaneSnapshot snapshot() {
    return snapshotOfPorts(host.portIds());
  }

  /** The lanes beneath these ports. A netdev that fails costs only its own lanes. */
  public LaneSnapshot snapshotOfPorts(Iterable<PortId> ports) {
    ImmutableList<PortId> wanted = ImmutableList.copyOf(ports);
    return lookUp(() -> new Pass().ofPorts(wanted));
  }

  /** The lanes of exactly these netdevs. A netdev that fails costs only its own lanes. */
  public LaneSnapshot snapshotOfNetdevs(Iterable<String> names) {
    ImmutableList<String> wanted = ImmutableList.copyOf(names);
    return lookUp(() -> new Pass().ofNetdevs(wanted));
  }

  /** One snapshot in the making. */
  private final class Pass {
    private final Map<String, Lanes> netdevs = new HashMap<>();
    private final Map<String, Long> nanos = new HashMap<>();
    private final Map<String, Integer> indexes = new HashMap<>();
    private final Map<String, RdmaException> failures = new HashMap<>();
    private final Map<PortId, PortLanes> ports = new HashMap<>();
    private final List<Problem> problems = new ArrayList<>();

    LaneSnapshot ofPorts(ImmutableList<PortId> wanted) {
      Ports.Wiring beneath = Ports.wiring(host, wanted);
      // A hung device or file may hide a netdev.
      beneath.problems().stream()
          .filter(p -> p.kind() == Problem.Kind.TIMED_OUT)
          .forEach(problems::add);
      wanted.forEach(port -> readPort(port, beneath.netdevs().get(port)));
      return ofNetdevs(List.of());
    }

    private void readPort(PortId port, ImmutableList<String> beneath) {
      ImmutableList<String> names =
          beneath.stream().filter(name -> !isIpoib(name)).collect(toImmutableList());
      names.forEach(this::readNetdev);
      var lanes =
          ImmutableSortedMap.copyOf(
              Maps.filterKeys(netdevs, names::contains), NaturalOrder.INSTANCE);
      boolean none = lanes.values().stream().allMatch(l -> l.lanes().isEmpty());
      Optional<String> why = none ? Optional.of(whyNoLanes(port, beneath)) : Optional.empty();
      ports.put(port, new PortLanes(port, names, lanes, why));
    }

    /** mlx5 lists every priority's counters on IPoIB too, where there are no such priorities. */
    private boolean isIpoib(String name) {
      return host.netdev(name).flatMap(Netdev::hardwareAddress).orElse("").length()
          == IPOIB_ADDRESS_CHARS;
    }

    void readNetdev(String name) {
      if (netdevs.containsKey(name) || failures.containsKey(name)) {
        return;
      }
      try {
        Lanes lanes = read(name);
        nanos.put(name, host.ticker().read());
        host.netdev(name).ifPresent(found -> found.index().ifPresent(i -> indexes.put(name, i)));
        netdevs.put(name, lanes);
        for (Problem problem : lanes.problems()) {
          problems.add(LaneSnapshot.problem(name, problem.kind(), problem.message()));
        }
      } catch (RuntimeException e) {
        var failure =
            e instanceof RdmaException known
                ? known
                : new RdmaException(
                    Problem.Kind.FAILED, "cannot read the lanes of " + name + ": " + e, e);
        failures.put(name, failure);
        problems.add(
            LaneSnapshot.problem(name, failure.kind(), String.valueOf(failure.getMessage())));
      }
    }

    private String whyNoLanes(PortId port, List<String> names) {
      if (!names.isEmpty()) {
        return names.stream().map(this::whyNoLanes).collect(joining("; "));
      }
      return host.portIds().contains(port)
          ? "it has no netdev here, and lanes are counted by Ethernet netdevs"
          : "there is no port " + port;
    }

    private String whyNoLanes(String name) {
      if (failures.containsKey(name)) {
        return String.valueOf(failures.get(name).getMessage());
      }
      return netdevs.containsKey(name)
          ? name + ": " + netdevs.get(name).whyNoLanes().orElseThrow()
          : name + " is IPoIB, which has no Ethernet priorities";
    }

    /** The snapshot also has all that was read before. */
    LaneSnapshot ofNetdevs(List<String> wanted) {
      wanted.forEach(this::readNetdev);
      return new LaneSnapshot(
          ImmutableSortedMap.copyOf(netdevs),
          ImmutableSortedMap.copyOf(ports),
          ImmutableSortedMap.copyOf(Maps.transformValues(failures, RdmaException::kind)),
          ImmutableList.copyOf(problems),
          ImmutableMap.copyOf(nanos),
          ImmutableMap.copyOf(indexes),
          "");
    }
  }
}
