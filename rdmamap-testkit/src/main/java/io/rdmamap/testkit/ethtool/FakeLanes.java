package io.rdmamap.testkit.ethtool;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.ethtool.Statistics;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakeNetdev;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.internal.PluginContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The priority lanes of a {@link FakeHost}. Each netdev has statistics in its driver's own
 * spelling, and the traffic of the RDMA ports above it shows there with no set-up.
 *
 * <pre>{@code
 * FakeLanes.on(fake).netdev("eth0").pauseStorm(Direction.RX, 3, 0.8);
 * fake.advance(Duration.ofSeconds(10));
 * }</pre>
 *
 * <p>It is thread-safe.
 */
public final class FakeLanes {
  private static final int MAC_LENGTH = "00:00:00:00:00:00".length();

  /** What a preset carries on priority 0, such as TCP, in bytes a second. */
  private static final long BACKGROUND_RX = 50_000_000;

  private static final long BACKGROUND_TX = 25_000_000;

  static {
    PluginContext.register(FakeLanes.class, FakeLanes::install);
  }

  private final PluginContext context;
  private final FakeHost fake;
  private final Map<String, FakeNic> nics = new HashMap<>();

  private FakeLanes(PluginContext context) {
    this.context = context;
    this.fake = context.get(FakeHost.class);
  }

  /** The lanes of this host; the same object each time. */
  public static FakeLanes on(FakeHost fake) {
    return PluginContext.of(fake.host()).get(FakeLanes.class);
  }

  /**
   * The statistics of one netdev. One with no driver, such as a VLAN, has none until you set some.
   *
   * @throws IllegalArgumentException if the host has no such netdev
   */
  public FakeNic netdev(String name) {
    synchronized (context.lock()) {
      FakeNetdev netdev = fake.netdev(name);
      return nics.computeIfAbsent(name, unused -> create(netdev));
    }
  }

  private FakeNic create(FakeNetdev netdev) {
    List<Dialect.Row> dialect = netdev.driver().map(Dialect::of).orElse(List.of());
    var nic = new FakeNic(context.lock(), netdev.name(), dialect);
    return context.isReplay() ? nic.notCaptured() : nic;
  }

  private List<Map.Entry<String, Long>> statistics(String name) {
    long unused = fake.ticker().read(); // A clock that follows another catches up now.
    FakeNic nic;
    try {
      nic = netdev(name);
    } catch (IllegalArgumentException e) {
      throw new RdmaException(Problem.Kind.VANISHED, "no interface named \"" + name + "\"", e);
    }
    Optional<Netdev> seen = context.unlogged(() -> fake.host().netdev(name));
    return nic.read(seen.flatMap(Netdev::hardwareAddress).orElse("").length() <= MAC_LENGTH);
  }

  /** A bond spreads traffic evenly over its members. */
  private void carry(List<String> members, boolean rx, long bytes, long packets) {
    Direction direction = rx ? Direction.RX : Direction.TX;
    for (int i = 0, n = members.size(); i < n; i++) {
      netdev(members.get(i)).carryRdma(direction, part(bytes, i, n), part(packets, i, n));
    }
  }

  private static long part(long whole, int index, int parts) {
    return whole / parts + (index < whole % parts ? 1 : 0);
  }

  private static void install(PluginContext context) {
    var lanes = new FakeLanes(context);
    context.attach(FakeLanes.class, lanes);
    context.source(EthtoolSource.class, lanes::statistics);
    context.onTraffic(lanes::carry);
    context.onAdvance(step -> lanes.nics.values().forEach(nic -> nic.advance(step)));
    context.loadSection(LaneReader.captureSection().name(), lanes::load);
    if (context.find(HostPreset.class).isPresent()) {
      for (FakeNetdev netdev : lanes.fake.netdevs()) {
        lanes.netdev(netdev.name()).flow(0, BACKGROUND_RX, BACKGROUND_TX);
      }
    }
  }

  /** Replays what {@link LaneReader#captureSection()} wrote. */
  private void load(List<String> lines) {
    RdmaHost.Builder host = RdmaHost.builder();
    LaneReader.captureSection().replay(lines, host);
    EthtoolSource captured = host.build().source(EthtoolSource.class).orElseThrow();
    for (String line : lines) {
      if (line.startsWith("netdev ")) {
        String name = line.substring("netdev ".length()).strip();
        FakeNic nic = netdev(name).replaceWith(Statistics.of(List.of()));
        try {
          var read =
              captured.statistics(name).stream().map(s -> new Statistic(s.getKey(), s.getValue()));
          nic.replaceWith(Statistics.of(read.toList()));
        } catch (RdmaException e) {
          nic.fail(e.kind());
        }
      }
    }
  }
}
