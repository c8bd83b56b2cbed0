package io.rdmamap.testkit.internal;

import com.google.common.collect.ClassToInstanceMap;
import com.google.common.collect.MutableClassToInstanceMap;
import io.rdmamap.RdmaHost;
import io.rdmamap.internal.capture.CaptureFile;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.fs.Tree;
import io.rdmamap.testkit.internal.time.FakeClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the simulation of an optional module may know of a host, and do to it. It is one of the
 * host's sources. Listeners run under {@link #lock()}: guard a plugin's own state with that monitor
 * too, and there is no lock order to get wrong.
 */
public final class PluginContext {
  /** Carries the context among a host's sources, whose keys must be interfaces. */
  private interface Source {
    PluginContext context();
  }

  /** Hears of a port's RDMA traffic, steady flows included, on the netdevs that carry it. */
  public interface TrafficListener {
    void moved(List<String> netdevs, boolean rx, long bytes, long packets);
  }

  /** Wears out the cable of an Ethernet netdev. */
  public interface CableWear {
    void wear(String netdev);
  }

  private static final Map<String, Consumer<PluginContext>> REGISTERED =
      new ConcurrentSkipListMap<>();

  private final Tree tree;
  private final FakeClock clock;
  private final List<TrafficListener> trafficListeners;
  private final @Nullable CaptureFile capture;
  private final RdmaHost.Builder host;
  private final ClassToInstanceMap<Object> attached = MutableClassToInstanceMap.create();

  public PluginContext(
      Tree tree,
      FakeClock clock,
      List<TrafficListener> trafficListeners,
      @Nullable CaptureFile capture,
      RdmaHost.Builder host) {
    this.tree = tree;
    this.clock = clock;
    this.trafficListeners = trafficListeners;
    this.capture = capture;
    this.host = host.source(Source.class, () -> this);
  }

  /** Returns the context of a simulated host. */
  public static PluginContext of(RdmaHost host) {
    return host.source(Source.class).orElseThrow().context();
  }

  /** Keeps an object with the host: its {@code FakeHost}, its preset, or a plugin's controls. */
  public <T> void attach(Class<T> type, T object) {
    attached.putInstance(type, object);
  }

  public <T> Optional<T> find(Class<T> type) {
    return Optional.ofNullable(attached.getInstance(type));
  }

  public <T> T get(Class<T> type) {
    return find(type)
        .orElseThrow(
            () -> new IllegalStateException(type.getSimpleName() + " needs its rdmamap module"));
  }

  /** The monitor that guards the whole simulated host. */
  public Object lock() {
    return tree;
  }

  /** The root of the host's files, for use under {@link #lock()}. */
  public Node files() {
    return tree.root();
  }

  /** Runs a plugin's own look at the host's files, which the access log must not show. */
  public <T> T unlogged(Supplier<T> look) {
    return tree.unlogged(look);
  }

  /** Blocks while a device's firmware hangs, and lets go of {@link #lock()} meanwhile. */
  public void awaitFirmware(String device) {
    Node ports = tree.root().at("sys/class/infiniband").at(device).at("ports");
    if (ports.exists()) {
      ports.real().awaitRelease();
    }
  }

  /** Whether the host was loaded from a capture, where a plugin must invent nothing. */
  public boolean isReplay() {
    return capture != null;
  }

  /** As {@link CaptureFile#load}, if the host was loaded from a capture that has the section. */
  public void loadSection(String name, Consumer<List<String>> loader) {
    if (capture != null && capture.sections().containsKey(name)) {
      capture.load(name, loader);
    }
  }

  /** Adds a source to the host, keyed by its interface. */
  public <T> void source(Class<T> type, T source) {
    host.source(type, source);
  }

  /** Calls {@code listener} after each step of the clock, with the length of the step. */
  public void onAdvance(Consumer<Duration> listener) {
    clock.onAdvance(listener);
  }

  public void onTraffic(TrafficListener listener) {
    trafficListeners.add(listener);
  }

  /** The plugin is called once for each new host, when its files are complete. */
  public static void register(Class<?> owner, Consumer<PluginContext> plugin) {
    REGISTERED.put(owner.getName(), plugin);
  }

  public void installPlugins() {
    load("cable.FakeCables", "io.rdmamap.RdmaHost");
    load("ethtool.FakeLanes", "io.rdmamap.ethtool.LaneReader");
    load("fabric.Member", "io.rdmamap.fabric.Fabric");
    load("netlink.Kernel", "io.rdmamap.netlink.RdmaNetlink");
    load("qos.FakeQos", "io.rdmamap.RdmaHost");
    REGISTERED.values().forEach(plugin -> plugin.accept(this));
  }

  /** A plugin registers as its class is loaded: by name, so that an absent module never links. */
  private static void load(String plugin, String needed) {
    try {
      Class<?> found = Class.forName(needed, false, PluginContext.class.getClassLoader());
      // The module may be on the class path while the testkit is on the module path.
      PluginContext.class.getModule().addReads(found.getModule());
      Class.forName("io.rdmamap.testkit." + plugin);
    } catch (ClassNotFoundException absent) {
      // Nothing can ask for what it would simulate.
    }
  }
}
