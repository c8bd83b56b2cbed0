package io.rdmamap.placement;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertWithMessage;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Totals;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.DeviceSpec;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Representors, planes, idle VFs, idle internal ports, names and order change no host total, no
 * verdict, and no pairing of a GPU with an adapter.
 */
@Tag("slow")
class SameHardwarePropertyTest {
  private enum Kind {
    INFINIBAND(DeviceProfile.MLX5),
    CONNECTX8(DeviceProfile.CONNECTX8),
    ROCE(DeviceProfile.MLX5_ROCE),
    SWITCHDEV(DeviceProfile.MLX5_ROCE),
    BOND(DeviceProfile.MLX5_BOND),
    BROADCOM(DeviceProfile.BNXT_RE);

    final DeviceProfile profile;

    Kind(DeviceProfile profile) {
      this.profile = profile;
    }
  }

  private enum Trouble {
    NONE,
    DOWN,
    FALLS,
    FLAPS,
    SLOW,
    OLD_SLOT
  }

  private record Card(int number, Kind kind, int pciSwitch, Trouble trouble, int flow) {}

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void conclusionsStay(int seed) {
    Random random = new Random(seed * 7919L);
    Kind usual = pick(random, Kind.values());
    List<Card> cards = new ArrayList<>();
    for (int n = random.nextInt(4); n >= 0; n--) {
      cards.add(
          new Card(
              n,
              random.nextInt(3) > 0 ? usual : pick(random, Kind.values()),
              random.nextInt(2),
              random.nextBoolean() ? Trouble.NONE : pick(random, Trouble.values()),
              4096 * random.nextInt(1000)));
    }
    int gpus = 1 + random.nextInt(4);
    Map<String, Object> plain = conclusions(cards, gpus, null);
    Collections.shuffle(cards, random);
    assertWithMessage("%s", cards)
        .that(conclusions(cards, gpus, random))
        .containsExactlyEntriesIn(plain);
  }

  private static <T> T pick(Random random, T[] values) {
    return values[random.nextInt(values.length)];
  }

  /** Builds the cards, with extras and other names if there is a source of them. */
  private static Map<String, Object> conclusions(List<Card> cards, int gpus, Random extras) {
    FakeHost.Builder builder =
        FakeHost.builder().pciSwitch("s0", p -> p.numaNode(0)).pciSwitch("s1", p -> p.numaNode(1));
    IntStream.range(0, gpus).forEach(i -> builder.gpu(p -> p.behind("s" + i % 2)));
    Map<String, Card> byName = new TreeMap<>();
    for (Card card : cards) {
      String name = (extras == null ? "d" : "r" + extras.nextInt(100) + "_") + card.number();
      byName.put(name, card);
      builder.device(card.kind().profile, name, d -> describe(d, card, name, extras));
      // A card in switchdev mode gains a way for jobs with its first VF, so it always has one.
      int vfs = card.kind() == Kind.SWITCHDEV ? 1 : 0;
      vfs += extras == null || card.kind() == Kind.BROADCOM ? 0 : extras.nextInt(3);
      for (int vf = 0; vf < vfs; vf++) {
        builder.device(DeviceProfile.MLX5_VF, "a" + vf + name, d -> d.parent(name).gidSlots(4));
      }
    }
    for (int i = extras == null ? 0 : extras.nextInt(4); i > 0; i--) {
      builder.device(DeviceProfile.MLX5, "internal" + i, d -> d.nvSwitchManagement().netdevs());
    }
    try (FakeHost fake = builder.build()) {
      Map<FakePort, Card> links = new LinkedHashMap<>();
      byName.forEach((name, card) -> links.put(fake.device(name).ports().reverse().get(0), card));
      links.forEach(
          (port, card) -> {
            if (card.trouble() == Trouble.DOWN) {
              port.linkDown();
            } else if (card.trouble() == Trouble.SLOW) {
              port.rate("10 Gb/sec (4X SDR)");
            }
          });
      HealthPolicy standard = HealthPolicy.standard();
      Evidence before = fake.host().evidence(standard);
      fake.advance(Duration.ofSeconds(10));
      links.forEach(
          (port, card) -> {
            if (card.trouble() == Trouble.FALLS) {
              port.linkDown();
            } else if (card.trouble() == Trouble.FLAPS) {
              port.flap();
            }
          });
      return conclude(fake.host(), before, cards.size());
    }
  }

  private static void describe(DeviceSpec device, Card card, String name, Random extras) {
    device
        .gidSlots(4)
        .flow(card.flow(), 2L * card.flow())
        .pci(p -> p.behind("s" + card.pciSwitch()).address("0000:a" + card.number() + ":00.0"));
    if (card.trouble() == Trouble.OLD_SLOT) {
      device.pci(p -> p.link(3, 16));
    }
    if (card.kind() == Kind.SWITCHDEV) {
      device.switchdev(extras == null ? 0 : 3 + extras.nextInt(3));
    } else if (card.kind() == Kind.CONNECTX8 && extras != null) {
      device.planes("planes" + name);
    }
  }

  private static Map<String, Object> conclude(RdmaHost host, Evidence before, int cards) {
    Map<String, Object> found = new TreeMap<>();
    Totals<?> totals = getOnlyElement(host.counters().totals(Scope.HOST));
    found.put("rx", totals.traffic().rxBytes().value());
    found.put("tx", totals.traffic().txPackets().value());
    found.put("complete", totals.traffic().rxBytes().isComplete());
    totals
        .counters()
        .forEach((info, total) -> found.put("" + info, List.of(total.value(), total.isComplete())));

    Evidence now = host.evidence(HealthPolicy.standard());
    found.put("verdict", HealthPolicy.standard().judge(now).verdict());
    found.put("verdict over time", HealthPolicy.standard().judge(now.since(before)).verdict());
    for (int count = 1; count <= cards + 1; count++) {
      HealthPolicy policy = HealthPolicy.builder().expectActivePorts(count).build();
      found.put("verdict on " + count, policy.judge(now).verdict());
    }

    Inventory inventory = now.inventory();
    Topology.ofRails(Rails.of(inventory.devices()))
        .assign(host.gpus())
        .asMap()
        .forEach(
            (gpu, ports) ->
                found.put(
                    "adapters of " + gpu,
                    ports.stream()
                        .map(port -> inventory.device(port.device()).orElseThrow())
                        .map(SameHardwarePropertyTest::adapter)
                        .toList()));
    return found;
  }

  private static Object adapter(RdmaDevice device) {
    return device.pciFunction().flatMap(PciFunction::physicalFunction).or(device::pciAddress);
  }
}
