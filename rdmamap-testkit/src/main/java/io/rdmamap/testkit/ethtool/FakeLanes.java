package io.rdmamap.testkit.ethtool;

import io.rdmamap.device.Netdev;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakeNetdev;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.internal.PluginContext;
import io.rdmamap.testkit.internal.Plugins;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
    Plugins.register(FakeLanes.class, FakeLanes::install);
  }

  private final PluginContext context;
  private final FakeHost fake;
  private final Object lock;
  private final boolean replay;
  private final Map<String, FakeNic> nics = new HashMap<>();

  private FakeLanes(PluginContext context) {
    this.context = context;
    this.fake = context.get(FakeHost.class);
    this.lock = context.lock();
    this.replay = context.isReplay();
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
    synchronized (lock) {
      FakeNetdev netdev = fake.netdev(name);
      return nics.computeIfAbsent(name, unused -> create(netdev));
    }
  }

  private FakeNic create(FakeNetdev netdev) {
    var nic =
        new FakeNic(
            lock,
            netdev.name(),
            netdev.driver().<List<Dialect.Row>>map(Dialect::of).orElse(List.of()));
    return replay ? nic.notCaptured() : nic;
  }

  private List<Map.Entry<String, Long>> statistics(String name) {
    long unused = fake.ticker().read(); // A clock that follows another catches up now.
    FakeNic nic;
    try {
      nic = netdev(name);
    } catch (IllegalArgumentException e) {
      throw new RdmaException(Problem.Kind.VANISHED, "no interface named \"" + name + "\"", e);
    }
    String address =
        context
            .unlogged(() -> fake.host().netdev(name))
            .flatMap(Netdev::hardwareAddress)
            .orElse("");
    return nic.read(address.length() <= MAC_LENGTH);
  }

  /** A bond spreads traffic evenly over its members. */
  private void carry(List<String> members, boolean rx, long bytes, long packets) {
    for (int i = 0; i < members.size(); i++) {
      netdev(members.get(i))
          .carryRdma(
              rx ? Direction.RX : Direction.TX,
              part(bytes, i, members.size()),
              part(packets, i, members.size()));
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
    context.loadSection(
        LaneReader.captureSection().name(), lines -> SectionLoader.load(lines, lanes));
    if (context.find(HostPreset.class).isPresent()) {
      for (FakeNetdev netdev : context.get(FakeHost.class).netdevs()) {
        lanes.netdev(netdev.name()).flow(0, BACKGROUND_RX, BACKGROUND_TX);
      }
    }
  }
}
