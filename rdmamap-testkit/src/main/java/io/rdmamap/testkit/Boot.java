package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.net.InetAddresses;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.internal.call.PushSource;
import io.rdmamap.internal.call.Sleeper;
import io.rdmamap.internal.capture.CapturedFile;
import io.rdmamap.testkit.internal.PluginContext;
import io.rdmamap.testkit.internal.fs.Failure;
import io.rdmamap.testkit.internal.fs.Failure.Stage;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.Identity;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;

/** Brings a blueprint to life: files, then addresses and links, then the optional modules. */
final class Boot {
  private static final Duration PRESET_UPTIME = Duration.ofMinutes(1);

  private final Blueprint blueprint;
  private final Identity identity;
  private final Machine machine = new Machine();
  private final FakeHost fake = new FakeHost(machine);
  private final RdmaHost.Builder host =
      RdmaHost.builder()
          .root(fake.root())
          .clock(fake.ticker()::read)
          .source(ScheduledExecutorService.class, fake.scheduler());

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
      portNetdevs = new HostLayout(machine.root, blueprint, identity).write(blueprint);
      if (blueprint.number > 0) {
        machine.root.dir("proc/sys/kernel/random").put("boot_id", identity.bootId());
      }
    } else {
      checkArgument(
          !blueprint.hasHardware() && !blueprint.exclusiveNamespaces && blueprint.number == 0,
          "a capture is a whole host: change its files, but add no preset, device, netdev or number");
      replay(blueprint.capture.root(), machine.root);
      blueprint.capture.addresses().forEach(machine.addresses::putAll);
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
    host.source(
        InterfaceAddresses.class,
        name -> {
          FakeNetdev netdev = new FakeNetdev(machine, name);
          return replay ? netdev.addresses() : netdev.visibleAddresses();
        });
    host.source(Sleeper.class, fake::advance);
    host.source(PushSource.class, machine.pushes);
    var context =
        new PluginContext(
            machine.tree, machine.clock, machine.trafficListeners, blueprint.capture, host);
    context.attach(FakeHost.class, fake);
    if (blueprint.preset != null) {
      context.attach(HostPreset.class, blueprint.preset);
    }
    context.installPlugins();
    fake.finish(host.build());
    if (blueprint.preset != null) {
      fake.advance(PRESET_UPTIME);
    }
    blueprint.overrides.forEach(override -> override.accept(fake));
    machine.log.clear();
  }

  private void addAddresses(Set<String> portNetdevs) {
    Map<String, List<InetAddress>> given = new LinkedHashMap<>(blueprint.addresses);
    given.replaceAll(
        (netdev, addresses) ->
            blueprint.presetAddresses.contains(netdev)
                ? addresses.stream().map(identity::address).toList()
                : addresses);
    Set<InetAddress> taken = ImmutableSet.copyOf(Iterables.concat(given.values()));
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

  private static void replay(CapturedFile file, Node node) {
    switch (file.kind()) {
      case FILE -> node.write(file.text().getBytes(UTF_8));
      case LINK -> node.linkTo(file.text());
      case UNREADABLE -> node.parent().putError(node.name(), new Failure(Stage.READ, file.text()));
      case NODE, DENIED, UNOPENABLE -> node.write(new byte[0]);
      case DIRECTORY, DENIED_DIRECTORY, UNLISTABLE -> node.create();
    }
    file.children().forEach((name, child) -> replay(child, node.at(name)));
    // Last, because a folder's fault covers what is in it.
    switch (file.kind()) {
      case DENIED, DENIED_DIRECTORY -> node.fail(Failure.DENIED);
      case UNOPENABLE, UNLISTABLE -> node.setFault(new Failure(Stage.OPEN, file.text()));
      default -> {}
    }
  }
}
