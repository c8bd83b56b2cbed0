package io.rdmamap.testkit;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.net.InetAddresses;
import io.rdmamap.capture.Capture;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Builds random hosts, changes them, and reads back what was built: directly and from a capture.
 */
@Tag("slow")
class RandomHostTest {
  private static final List<DeviceProfile> PROFILES =
      List.copyOf(
          EnumSet.complementOf(
              EnumSet.of(DeviceProfile.MLX5_VF, DeviceProfile.MLX5_SF, DeviceProfile.MLX5_BOND)));
  private static final String NAME_CHARACTERS = "abz_-019 {}\"\\é";

  private static final class Planned {
    DeviceProfile profile;
    String name;
    Guid guid;
    String firmware;
    int numaNode = -1;
    boolean down;
    long packets;
    final List<String> netdevs = new ArrayList<>();
    final Set<InetAddress> addresses = new HashSet<>();

    boolean isSoftware() {
      return profile.name().matches("RXE.*|SIW");
    }

    boolean isRoce() {
      return profile.name().matches(".*ROCE|RXE.*|BNXT_RE");
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void readsBackWhatWasBuilt(int seed, @TempDir Path temp) {
    Random random = new Random(seed * 7919L);
    FakeHost.Builder builder = FakeHost.builder();
    List<Planned> plan = new ArrayList<>();
    for (int i = random.nextInt(5); i >= 0; i--) {
      plan.add(add(builder, random, i));
    }
    try (FakeHost fake = builder.build()) {
      plan.forEach(device -> change(fake, random, device));
      check(fake, plan);

      Path file = temp.resolve("capture");
      Capture.of(fake.host()).writeTo(file);
      try (FakeHost replayed = FakeHost.load(file)) {
        check(replayed, plan);
        assertThat(replayed.host().inventory()).isEqualTo(fake.host().inventory());
        assertThat(Capture.of(replayed.host()).text()).isEqualTo(Capture.of(fake.host()).text());
      }
    }
  }

  private static String name(Random random, String prefix) {
    StringBuilder name = new StringBuilder(prefix);
    random
        .ints(5, 0, NAME_CHARACTERS.length())
        .forEach(i -> name.append(NAME_CHARACTERS.charAt(i)));
    return name + "x";
  }

  private static Planned add(FakeHost.Builder builder, Random random, int index) {
    Planned device = new Planned();
    device.profile = PROFILES.get(random.nextInt(PROFILES.size()));
    device.name = name(random, "d" + index);
    device.guid = new Guid(random.nextLong() | 1);
    device.firmware = name(random, "fw\n");
    int ports = device.isSoftware() ? 1 : 1 + random.nextInt(3);
    for (int port = 1; port <= ports && device.profile != DeviceProfile.EFA; port++) {
      device.netdevs.add("n" + index + "p" + port);
    }
    device.numaNode = device.isSoftware() ? -1 : random.nextInt(5) - 1;
    builder.device(
        device.profile,
        device.name,
        spec -> {
          spec.ports(ports)
              .gidSlots(16)
              .nodeGuid(device.guid.toString())
              .firmwareVersion(device.firmware)
              .netdevs(device.netdevs.toArray(String[]::new));
          if (!device.isSoftware()) {
            spec.pci(pci -> pci.numaNode(device.numaNode));
          }
        });
    device.netdevs.forEach(builder::addresses);
    return device;
  }

  private static void change(FakeHost fake, Random random, Planned device) {
    FakeDevice handle = fake.device(device.name);
    for (int step = 0; step < 6; step++) {
      switch (random.nextInt(6)) {
        case 0 -> device.name = handle.rename(name(random, device.name.substring(0, 2))).name();
        case 1 -> {
          handle.replug();
          device.packets = 0;
        }
        case 2 -> {
          device.down = !device.down;
          var unused = device.down ? handle.port(1).linkDown() : handle.port(1).linkUp();
        }
        case 3 -> {
          long packets = random.nextLong(1L << 50);
          handle.port(1).transmit(packets * 64, packets);
          device.packets += packets;
        }
        default -> {
          if (device.isRoce()) {
            String text =
                (random.nextBoolean() ? "10.0.0." : "2001:db8::") + (1 + random.nextInt(2));
            FakeNetdev netdev = fake.netdev(device.netdevs.get(0));
            if (device.addresses.add(InetAddresses.forString(text))) {
              netdev.addAddress(text);
            } else {
              device.addresses.remove(InetAddresses.forString(text));
              netdev.removeAddress(text);
            }
          }
        }
      }
    }
  }

  private static void check(FakeHost fake, List<Planned> plan) {
    Inventory inventory = fake.host().inventory();
    CounterSnapshot counters = fake.host().counters();
    assertThat(inventory.problems()).isEmpty();
    assertThat(inventory.devices()).hasSize(plan.size());
    for (Planned planned : plan) {
      RdmaDevice device = inventory.device(planned.name).orElseThrow();
      RdmaPort first = device.ports().get(0);
      assertThat(device.nodeGuid()).hasValue(planned.guid);
      assertThat(device.firmwareVersion()).hasValue(planned.firmware);
      assertThat(device.numaNode().orElse(-1)).isEqualTo(planned.numaNode);
      assertThat(device.netdevs()).isEqualTo(planned.netdevs);
      assertThat(first.isActive()).isEqualTo(!planned.down);
      for (int i = 0; i < planned.netdevs.size(); i++) {
        assertThat(fake.host().portsOf(planned.netdevs.get(i)))
            .containsExactly(new PortId(planned.name, i + 1));
      }
      assertThat(
              first.gids().stream()
                  .filter(entry -> planned.isRoce() && !entry.gid().isLinkLocal())
                  .map(entry -> entry.ipAddress().orElseThrow())
                  .distinct())
          .containsExactlyElementsIn(planned.addresses);
      if (planned.profile != DeviceProfile.SIW) {
        assertThat(counters.requirePort(planned.name, 1).traffic().txPackets().longValueExact())
            .isEqualTo(planned.packets);
      }
    }
    fake.assertNoOpenHandles();
  }
}
