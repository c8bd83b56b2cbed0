package io.rdmamap.testkit;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.rdmamap.testkit.DeviceProfile.BNXT_RE;
import static io.rdmamap.testkit.DeviceProfile.IRDMA_ROCE;
import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_BOND;
import static io.rdmamap.testkit.DeviceProfile.MLX5_ROCE;
import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.math.IntMath;
import io.rdmamap.device.PortId;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sound GPU server of some ordinary build, for tests of what must hold on any of them. It has 2
 * to 10 GPUs on PCIe switches, InfiniBand or RoCE rails beside them, and perhaps other ports.
 *
 * <pre>{@code
 * ServerLayout layout = ServerLayout.random(seed);
 * try (FakeHost fake = layout.build()) {
 *   fake.port(layout.rails().get(0).device(), 1).linkDown();
 * }
 * }</pre>
 *
 * <p>Every cabled port has carried traffic. Equal seeds give equal layouts. Immutable.
 */
public final class ServerLayout {
  /** A card that is no rail. Each sits on a root port of its own. */
  private enum Extra {
    /** Two bonded RoCE ports of 100 Gb/s. */
    STORAGE_BOND,
    /** A RoCE port of 25 Gb/s. */
    MANAGEMENT,
    /** A card of the rails' own model, at their rate. */
    STORAGE,
    /** A card of the rails' own model, at half their rate. */
    SLOW_STORAGE
  }

  /** What the rails' cards have beside their first port. */
  private enum SecondPort {
    NONE,
    RAIL,
    SPARE
  }

  /** One RDMA device. Its slot says which it is, whatever it is named. A spare has 0 Gb/s. */
  private record Port(int slot, int function, int gigabits, DeviceProfile profile) {}

  private static final long FLOW = 1_000_000_000;

  private final long seed;
  private final int gpus;
  private final int gpusPerSwitch;
  private final int gpusPerCard;
  private final DeviceProfile profile;
  private final SecondPort second;
  private final ImmutableList<Extra> extras;
  private final long naming;

  private ServerLayout(long seed, @Nullable List<Extra> extras, long naming) {
    // Random's first draws hardly differ between neighbouring seeds.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    this.seed = seed;
    this.gpus = 2 + random.nextInt(9);
    this.gpusPerSwitch = pick(random, 1, 2, 2, 4);
    this.gpusPerCard = Math.min(gpusPerSwitch, pick(random, 1, 1, 2));
    this.profile = pick(random, MLX5, MLX5, MLX5_ROCE, BNXT_RE);
    this.second = pick(random, SecondPort.NONE, SecondPort.NONE, SecondPort.RAIL, SecondPort.SPARE);
    this.extras =
        ImmutableList.copyOf(
            extras != null
                ? extras
                : Stream.generate(() -> pick(random, Extra.values()))
                    .limit(random.nextInt(3))
                    .toList());
    this.naming = naming;
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  public static ServerLayout random(long seed) {
    return new ServerLayout(seed, null, 0);
  }

  /**
   * Returns this layout with every kind of card that is no rail, in place of its own: a storage
   * bond, a management port, and two cards of the rails' model, one at half their rate.
   */
  public ServerLayout withEveryOtherCard() {
    return new ServerLayout(seed, List.of(Extra.values()), naming);
  }

  /** Returns this layout with no card but the rails'. */
  public ServerLayout withRailsOnly() {
    return new ServerLayout(seed, List.of(), naming);
  }

  /** Returns the same hardware, found in another order and so under other names. */
  public ServerLayout shuffled(long order) {
    return new ServerLayout(seed, extras, order);
  }

  public int gpus() {
    return gpus;
  }

  /** Returns the rails, by their place on the bus. */
  public ImmutableList<PortId> rails() {
    return names().entrySet().stream()
        .filter(named -> named.getKey().slot() < cards())
        .filter(named -> named.getKey().function() == 0 || second == SecondPort.RAIL)
        .sorted(comparing(named -> 2 * named.getKey().slot() + named.getKey().function()))
        .map(named -> new PortId(named.getValue(), 1))
        .collect(toImmutableList());
  }

  /** Returns the rails' rate in Gb/s. */
  public int gigabits() {
    return profile == MLX5 ? 400 : 100;
  }

  /** Builds the server, a minute after its boot. The caller closes it. */
  public FakeHost build() {
    FakeHost.Builder host = FakeHost.builder();
    int switches = IntMath.divide(gpus, gpusPerSwitch, RoundingMode.CEILING);
    for (int i = 0; i < switches; i++) {
      int node = 2 * i / switches;
      int bridge = i;
      host.pciSwitch("switch" + i, pci -> pci.numaNode(node).hostBridge(bridge));
    }
    for (int i = 0; i < gpus; i++) {
      String pciSwitch = "switch" + i / gpusPerSwitch;
      host.gpu(pci -> pci.behind(pciSwitch));
    }
    Map<Integer, String> firstFunctions = new HashMap<>();
    for (Map.Entry<Port, String> named : names().entrySet()) {
      Port port = named.getKey();
      String first = firstFunctions.putIfAbsent(port.slot(), named.getValue());
      host.device(port.profile(), named.getValue(), device -> set(device.gidSlots(4), port, first));
    }
    return host.build().advance(Duration.ofMinutes(1));
  }

  private void set(DeviceSpec device, Port port, @Nullable String firstFunction) {
    if (port.gigabits() == 0) {
      device.portDown(1);
    } else {
      device.rate(port.gigabits() + " Gb/sec (4X)").flow(FLOW, FLOW);
    }
    if (firstFunction != null) {
      device.sameAdapterAs(firstFunction);
      return;
    }
    device.pci.address("0000:%02x:00.0".formatted(0xd0 + port.slot()));
    if (port.slot() < cards()) {
      device.pci.behind("switch" + port.slot() * gpusPerCard / gpusPerSwitch);
    }
  }

  private int cards() {
    return IntMath.divide(gpus, gpusPerCard, RoundingMode.CEILING);
  }

  private Map<Port, String> names() {
    List<List<Port>> cards = new ArrayList<>();
    for (int slot = 0; slot < cards(); slot++) {
      List<Port> card = new ArrayList<>(List.of(new Port(slot, 0, gigabits(), profile)));
      if (second != SecondPort.NONE) {
        card.add(new Port(slot, 1, second == SecondPort.RAIL ? gigabits() : 0, profile));
      }
      cards.add(card);
    }
    for (Extra extra : extras) {
      int slot = cards.size();
      cards.add(
          List.of(
              switch (extra) {
                case STORAGE_BOND -> new Port(slot, 0, 100, MLX5_BOND);
                case MANAGEMENT -> new Port(slot, 0, 25, IRDMA_ROCE);
                case STORAGE -> new Port(slot, 0, gigabits(), profile);
                case SLOW_STORAGE -> new Port(slot, 0, gigabits() / 2, profile);
              }));
    }
    if (naming != 0) {
      Collections.shuffle(cards, new Random(naming));
    }
    Map<Port, String> names = new LinkedHashMap<>();
    Iterables.concat(cards).forEach(port -> names.put(port, "rdma" + names.size()));
    return names;
  }

  @Override
  public String toString() {
    return "ServerLayout{seed=%s, %s GPUs, %s a switch, %s cards of %s, second port %s, %s}"
        .formatted(seed, gpus, gpusPerSwitch, cards(), profile, second, extras);
  }
}
