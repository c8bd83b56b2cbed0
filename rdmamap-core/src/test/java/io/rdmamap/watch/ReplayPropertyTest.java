package io.rdmamap.watch;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.support.Heard;
import io.rdmamap.support.WatchedHost;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeDevice;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakeNetdev;
import io.rdmamap.testkit.Fault;
import java.net.InetAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens between two looks, applying the changes in order gives the later one. */
class ReplayPropertyTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final List<String> BREAKABLE =
      List.of("", "/ports", "/ports/1/state", "/ports/1/gids", "/ports/1/gids/2", "/node_guid");

  private final FakeHost fake =
      FakeHost.builder()
          .device(DeviceProfile.MLX5_ROCE, "d0", d -> d.netdevs("eth0").gidSlots(16))
          .device(DeviceProfile.MLX5, "d1", d -> d.gidSlots(1))
          .device(DeviceProfile.MLX5, "d2", d -> d.gidSlots(1))
          .device(DeviceProfile.RXE, "d3", d -> d.netdevs("eth1").gidSlots(2))
          .vlan("eth0", 7)
          .build();
  private final List<FakeDevice> devices = List.copyOf(fake.devices());

  @AfterEach
  void close() {
    fake.close();
  }

  /** A listener's own copy, which refuses a change that does not fit it. */
  private record Mirror(Map<String, Map<Integer, Map<Object, Object>>> devices) {
    static Mirror of(Inventory inventory) {
      Mirror mirror = new Mirror(new HashMap<>());
      inventory.devices().forEach(device -> mirror.devices.put(device.name(), ports(device)));
      return mirror;
    }

    static Map<Integer, Map<Object, Object>> ports(RdmaDevice device) {
      Map<Integer, Map<Object, Object>> ports = new HashMap<>();
      device.ports().forEach(port -> ports.put(port.number(), values(port)));
      return ports;
    }

    static Map<Object, Object> values(RdmaPort port) {
      Map<Object, Object> values =
          new HashMap<>(Map.of("state", port.state(), "rate", port.rate()));
      port.gids().forEach(entry -> values.put(entry.index(), entry));
      return values;
    }

    void apply(InventoryChange change) {
      String name = change.device();
      RdmaPort later = change.laterPort().orElse(null);
      switch (change.kind()) {
        case DEVICE_ADDED -> add(devices, name, ports(change.laterDevice().orElseThrow()));
        case DEVICE_REMOVED -> take(devices, name);
        case DEVICE_RENAMED -> add(devices, name, take(devices, change.earlierValue().get()));
        case PORT_ADDED -> add(devices.get(name), later.number(), values(later));
        case PORT_REMOVED -> take(devices.get(name), change.portId().orElseThrow().number());
        case STATE_CHANGED -> devices.get(name).get(later.number()).put("state", later.state());
        case RATE_CHANGED -> devices.get(name).get(later.number()).put("rate", later.rate());
        case GID_ADDED, GID_REMOVED, GID_MOVED -> {
          Map<Object, Object> port = devices.get(name).get(later.number());
          for (GidEntry old : change.earlierGid().stream().toList()) {
            assertThat(take(port, old.index())).isEqualTo(old);
          }
          change.laterGid().ifPresent(entry -> add(port, entry.index(), entry));
        }
        default -> assertThat(devices).containsKey(name);
      }
    }

    static <K, V> void add(Map<K, V> map, K key, V value) {
      assertWithMessage("%s is free", key).that(map.put(key, value)).isNull();
    }

    static <K, V> V take(Map<K, V> map, K key) {
      assertThat(map).containsKey(key);
      return map.remove(key);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void watcher(int seed) {
    Random random = new Random(seed);
    Heard heard = new Heard();
    String broken = breakSomething(random);
    try (RdmaWatcher watcher =
        RdmaWatcher.builder(fake.host()).rereadEvery(SECOND).start(fake.scheduler(), heard)) {
      Mirror mirror = Mirror.of(watcher.inventory());
      for (int turn = 0; turn < 40; turn++) {
        fake.heal(broken);
        shuffle(random);
        boolean sound = random.nextBoolean();
        broken = sound ? broken : breakSomething(random);
        fake.advance(SECOND);
        heard.changes.forEach(mirror::apply);
        assertWithMessage("after %s", heard.take())
            .that(mirror)
            .isEqualTo(Mirror.of(sound ? fake.host().inventory() : watcher.inventory()));
        if (sound) {
          broken = breakSomething(random);
        }
      }
    }
    assertThat(heard.failures).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void twoInventories(int seed) {
    Random random = new Random(seed);
    Inventory earlier = fake.host().inventory();
    for (int turn = 0; turn < 40; turn++) {
      shuffle(random);
      Inventory later = fake.host().inventory();
      Mirror mirror = Mirror.of(earlier);
      InventoryChange.between(earlier, later).forEach(mirror::apply);
      assertThat(mirror).isEqualTo(Mirror.of(later));
      earlier = later;
    }
  }

  private String breakSomething(Random random) {
    FakeDevice device = pick(devices.stream().filter(FakeDevice::isPlugged).toList(), random);
    String path = WatchedHost.DEVICES + device.name() + pick(BREAKABLE, random);
    path = Files.exists(fake.root().resolve(path)) ? path : WatchedHost.DEVICES + device.name();
    fake.fail(path, Fault.PERMISSION_DENIED);
    return path;
  }

  private void shuffle(Random random) {
    for (int step = random.nextInt(12); step >= 0; step--) {
      FakeDevice device = pick(devices, random);
      List<String> free = new ArrayList<>(IntStream.range(0, 5).mapToObj(i -> "d" + i).toList());
      devices.stream().filter(FakeDevice::isPlugged).forEach(each -> free.remove(each.name()));
      if (!device.isPlugged()) {
        if (free.contains(device.name())) {
          device.replug();
        }
        continue;
      }
      switch (random.nextInt(10)) {
        case 0 -> {
          if (!device.equals(devices.get(0))) {
            device.unplug();
          }
        }
        case 1 -> device.port(1).linkDown();
        case 2 -> device.port(1).linkUp();
        case 3, 4 -> readdress(random);
        default -> device.rename(pick(free, random));
      }
    }
  }

  private void readdress(Random random) {
    List<FakeNetdev> netdevs = List.of(fake.netdev("eth0"), fake.netdev("eth0.7"));
    for (FakeNetdev netdev : netdevs) {
      netdev.addresses().stream().map(InetAddress::getHostAddress).forEach(netdev::removeAddress);
    }
    List<Integer> hosts = new ArrayList<>(List.of(1, 2, 3, 4));
    Collections.shuffle(hosts, random);
    for (int host : hosts.subList(0, random.nextInt(5))) {
      pick(netdevs, random).addAddress("192.0.2." + host);
    }
  }

  private static <T> T pick(List<T> list, Random random) {
    return list.get(random.nextInt(list.size()));
  }
}
