package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ClassToInstanceMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.MutableClassToInstanceMap;
import com.google.common.net.InetAddresses;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.internal.call.PushSource;
import io.rdmamap.internal.call.Sleeper;
import io.rdmamap.testkit.internal.PluginContext;
import io.rdmamap.testkit.internal.PluginContext.TrafficListener;
import io.rdmamap.testkit.internal.Plugins;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Brings a blueprint to life: files, then addresses and links, then the optional modules. */
final class Boot implements PluginContext {
  private static final Duration PRESET_UPTIME = Duration.ofMinutes(1);

  private final Blueprint blueprint;
  private final Identity identity;
  private final Machine machine = new Machine();
  private final FakeHost fake = new FakeHost(machine);
  private final RdmaHost.Builder host =
      RdmaHost.builder().root(fake.root()).clock(fake.ticker()::read);

  private final ClassToInstanceMap<Object> attachments = MutableClassToInstanceMap.create();

  private Boot(Blueprint blueprint) {
    this.blueprint = blueprint;
    this.identity = new Identity(Math.max(1, blueprint.number));
  }

  static FakeHost start(Blueprint blueprint) {
    Boot boot = new Boot(blueprint);
    try {
      boot.machine.run(boot::run);
      return boot.fake;
    } catch (RuntimeException e) {
      boot.fake.close();
      if (e instanceof UncheckedIOException) {
        throw new IllegalArgumentException("files of the host conflict: " + e.getMessage(), e);
      }
      throw e;
    }
  }

  private void run() {
    Set<String> portNetdevs = Set.of();
    if (blueprint.capture == null) {
      portNetdevs = HostLayout.write(machine.root, blueprint, identity);
      if (blueprint.number > 0) {
        machine.root.dir("proc/sys/kernel/random").put("boot_id", identity.bootId());
      }
    } else {
      checkArgument(
          !blueprint.hasHardware() && !blueprint.exclusiveNamespaces && blueprint.number == 0,
          "a capture is a whole host: change its files, but add no preset, device, netdev or number");
      blueprint.capture.write(machine);
    }
    machine.discoverDevices();
    addAddresses(portNetdevs);
    for (DeviceSpec spec : blueprint.devices) {
      FakeDevice device = fake.device(spec.name);
      device.ports().forEach(port -> port.flow(spec.rxFlow, spec.txFlow));
      spec.downPorts.forEach(port -> device.port(port).leaveUnused());
    }
    if (blueprint.containerView) {
      machine.devices.forEach(FakeDevice::hideCounters);
    }
    // A capture says which addresses were seen, whatever it has of their interfaces.
    boolean replay = blueprint.capture != null;
    source(
        InterfaceAddresses.class,
        name -> {
          FakeNetdev netdev = new FakeNetdev(machine, name);
          return replay ? netdev.addresses() : netdev.visibleAddresses();
        });
    source(Sleeper.class, fake::advance);
    source(PushSource.class, machine.pushes);
    source(Plugins.Attachments.class, () -> attachments);
    Plugins.PRESENT.forEach(plugin -> plugin.install(this));
    fake.finish(host.build());
    if (blueprint.preset != null) {
      fake.advance(PRESET_UPTIME);
    }
    blueprint.overrides.forEach(override -> override.accept(fake));
    machine.log.clear();
  }

  private void addAddresses(Set<String> portNetdevs) {
    Set<InetAddress> taken = new HashSet<>();
    Map<String, List<InetAddress>> given = new LinkedHashMap<>(blueprint.addresses);
    given.replaceAll(
        (netdev, addresses) ->
            blueprint.presetAddresses.contains(netdev)
                ? addresses.stream().map(identity::address).toList()
                : addresses);
    given.values().forEach(taken::addAll);
    int next = 1;
    for (String netdev : portNetdevs) {
      if (!blueprint.addresses.containsKey(netdev)) {
        while (taken.contains(defaultAddress(next))) {
          next++;
        }
        add(netdev, ImmutableList.of(defaultAddress(next++)));
      }
    }
    given.forEach(this::add);
  }

  private void add(String netdev, List<InetAddress> addresses) {
    try {
      addresses.forEach(fake.netdev(netdev)::add);
    } catch (IllegalStateException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** From the range for documentation, then from the larger one for benchmarks. */
  private InetAddress defaultAddress(int n) {
    return identity.address(InetAddresses.fromInteger(n < 255 ? 0xc0000200 + n : 0xc6120000 + n));
  }

  @Override
  public FakeHost fake() {
    return fake;
  }

  @Override
  public Object lock() {
    return machine.tree;
  }

  @Override
  public <T> T unlogged(Supplier<T> look) {
    return machine.tree.unlogged(look);
  }

  @Override
  public void awaitFirmware(FakeDevice device) {
    device.awaitFirmware();
  }

  @Override
  public Optional<HostPreset> preset() {
    return Optional.ofNullable(blueprint.preset);
  }

  @Override
  public boolean isReplay() {
    return blueprint.capture != null;
  }

  @Override
  public void loadSection(String name, Consumer<List<String>> loader) {
    if (blueprint.capture != null) {
      blueprint.capture.loadSection(name, loader);
    }
  }

  @Override
  public <T> void attach(Class<T> type, T entry) {
    attachments.putInstance(type, entry);
  }

  @Override
  public <T> void source(Class<T> type, T source) {
    host.source(type, source);
  }

  @Override
  public void onAdvance(Consumer<Duration> listener) {
    machine.clock.onAdvance(listener);
  }

  @Override
  public void onTraffic(TrafficListener listener) {
    machine.run(() -> machine.trafficListeners.add(listener));
  }
}
