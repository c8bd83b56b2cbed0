package io.rdmamap.placement;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_ROCE;
import static io.rdmamap.testkit.DeviceProfile.MLX5_VF;
import static java.util.stream.Collectors.joining;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.DeviceSpec;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.util.Collection;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class RailsTest {
  private static final long GIGABIT = 1_000_000_000;

  private final FakeHost.Builder builder = FakeHost.builder();
  private FakeHost fake;

  @AfterEach
  void close() {
    fake.close();
  }

  private void add(DeviceProfile profile, String name, Consumer<DeviceSpec> settings) {
    builder.device(profile, name, d -> settings.accept(d.gidSlots(4)));
  }

  /** Adds cards named x0 on, of a board of that name. */
  private void cards(DeviceProfile profile, String board, int count, int gigabits) {
    for (int i = 0; i < count; i++) {
      add(profile, board + i, d -> d.rate(gigabits + " Gb/sec (4X)").file("board_id", board));
    }
  }

  private Rails rails() {
    return Rails.of(fake.host().devices());
  }

  private static String names(Collection<PortId> ports) {
    return ports.stream().map(PortId::device).collect(joining(" "));
  }

  private Verdict expecting(int count) {
    return HealthPolicy.builder().expectActivePorts(count).build().examine(fake.host()).verdict();
  }

  @ParameterizedTest
  @EnumSource(names = {"GPU_NODE", "B200_NODE"})
  void noOtherPortMakesUpForARail(HostPreset preset) {
    fake = FakeHost.of(preset);
    assertThat(rails().all()).hasSize(8);
    assertThat(rails().use(new PortId("mlx5_bond_0", 1)).orElseThrow().purpose())
        .isEqualTo(PortUse.Purpose.STORAGE);
    assertThat(expecting(8)).isEqualTo(Verdict.HEALTHY);
    assertThat(expecting(9)).isEqualTo(Verdict.FAILED);

    fake.port("mlx5_3", 1).linkDown().rate("10 Gb/sec (4X SDR)");
    assertThat(rails().all()).hasSize(8);
    assertThat(rails().usable()).hasSize(7);
    assertThat(expecting(8)).isEqualTo(Verdict.FAILED);
    assertThat(HealthPolicy.standard().examine(fake.host()).verdict()).isEqualTo(Verdict.DEGRADED);

    fake.port("mlx5_3", 1).linkUp().rate("100 Gb/sec (4X EDR)");
    assertThat(rails().usable()).hasSize(8);

    fake.device("mlx5_3").unplug();
    HealthPolicy policy = HealthPolicy.builder().expectActivePorts(8).build();
    assertThat(policy.examine(fake.host()).findingsOfRule("expected-ports")).hasSize(1);
  }

  private void gpus(int count) {
    for (int i = 0; i < count; i++) {
      builder.gpu(p -> {});
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 2", "10, 4", "0, 3", "4, 3", "7, 7"})
  void aManagementPortDoesNotMakeUpTheCount(int gpus, int rails) {
    gpus(gpus);
    cards(MLX5, "a", rails, 400);
    cards(MLX5_ROCE, "m", 1, 25);
    fake = builder.build();
    assertThat(expecting(rails)).isEqualTo(Verdict.HEALTHY);
    assertThat(expecting(rails + 1)).isEqualTo(Verdict.FAILED);
  }

  @Test
  void noOtherPortMakesUpForARailWhoseDriverGaveUp() {
    cards(MLX5, "a", 2, 400);
    cards(MLX5_ROCE, "m", 1, 25);
    fake = builder.build();
    String address = fake.host().devices().get(1).pciAddress().orElseThrow().toString();
    fake.settings().pciDriver(address, "");
    assertThat(expecting(2)).isEqualTo(Verdict.FAILED);
  }

  @Test
  void storageAsFastAsTheRailsDoesNotMakeUpForOne() {
    gpus(4);
    cards(MLX5, "a", 4, 400);
    cards(MLX5, "s", 2, 400);
    fake = builder.build();
    assertThat(expecting(5)).isEqualTo(Verdict.FAILED);
    fake.port("s0", 1).linkDown();
    assertThat(expecting(4)).isEqualTo(Verdict.HEALTHY);
    fake.port("s0", 1).linkUp();
    fake.port("a2", 1).linkDown();
    assertThat(expecting(4)).isEqualTo(Verdict.FAILED);
  }

  @ParameterizedTest
  @CsvSource({"1, DEGRADED", "3, DEGRADED", "4, DEGRADED", "7, DEGRADED", "8, FAILED"})
  void deadRailsAreNeverTakenForSpares(int dead, Verdict verdict) {
    fake = FakeHost.of(HostPreset.GPU_NODE);
    for (int i = 0; i < dead; i++) {
      fake.port("mlx5_" + i, 1).linkDown();
    }
    assertThat(HealthPolicy.standard().examine(fake.host()).verdict()).isEqualTo(verdict);
    assertThat(HealthPolicy.ready().examine(fake.host()).verdict()).isEqualTo(verdict);
    assertThat(expecting(Math.max(1, 8 - dead))).isEqualTo(dead < 8 ? Verdict.HEALTHY : verdict);
  }

  @Test
  void anUncabledCardBeyondThoseExpectedIsNoFault() {
    cards(MLX5, "a", 4, 400);
    fake = builder.build();
    fake.port("a3", 1).linkDown();
    assertThat(expecting(3)).isEqualTo(Verdict.HEALTHY);
    assertThat(expecting(4)).isEqualTo(Verdict.FAILED);
  }

  @Test
  void anEmptyFolderOfNodesLeavesNoRailUsable() {
    fake = builder.mlx5("a").remove("/dev/infiniband").build();
    assertThat(names(rails().usable())).isEqualTo("a");
    fake.file("/dev/infiniband/x", "").remove("/dev/infiniband/x");
    assertThat(rails().usable()).isEmpty();
    assertThat(rails().uses().get(0).obstacle()).hasValue(PortUse.Obstacle.NO_NODE);
    fake.fail("/dev/infiniband", Fault.PERMISSION_DENIED);
    assertThat(names(rails().usable())).isEqualTo("a");
  }

  @Test
  void aNameThatNcclCannotSpellCostsOnlyTheVariables() {
    fake = builder.mlx5("a,b").mlx5("c").build();
    assertThat(rails().ncclIbHca(rails().all())).isEmpty();
    assertThat(rails().ucxNetDevices(rails().all())).isEmpty();
    assertThat(rails().ncclIbHca(rails().all().subList(1, 2))).hasValue("=c:1");
  }

  @Test
  void storageIsNoRailWhenAllRailsAreDown() {
    fake = FakeHost.of(HostPreset.GPU_NODE);
    for (int i = 0; i < 8; i++) {
      fake.port("mlx5_" + i, 1).linkDown().rate("10 Gb/sec (4X SDR)");
    }
    assertThat(rails().all()).hasSize(8);
    assertThat(Topology.ofRails(Rails.of(fake.host().devices())).assign(fake.host().gpus()))
        .isEmpty();
    assertThat(expecting(1)).isEqualTo(Verdict.FAILED);
  }

  @ParameterizedTest
  @CsvSource({
    "MLX5, 2, 400, MLX5, 2, 200, a0 a1",
    "MLX5, 1, 200, MLX5, 1, 200, a0 b0",
    "MLX5, 4, 200, MLX5_ROCE, 1, 400, a0 a1 a2 a3",
    "MLX5, 1, 100, MLX5_ROCE, 2, 400, a0",
    "MLX4, 1, 56, MLX5_ROCE, 2, 100, b0 b1",
    "MLX5, 1, 400, MLX5_ROCE, 1, 400, a0",
    "MLX5_ROCE, 1, 100, IRDMA, 4, 25, a0",
    "MLX5_ROCE, 4, 100, MLX5_ROCE, 1, 200, a0 a1 a2 a3",
    "IRDMA_ROCE, 1, 100, IRDMA, 1, 100, a0",
    "MLX5_ROCE, 1, 10, RXE, 1, 100, a0",
    "EFA, 2, 10, MLX5_ROCE, 1, 25, a0 a1"
  })
  void fastestClassOfOneFabric(
      DeviceProfile a, int as, int aRate, DeviceProfile b, int bs, int bRate, String rails) {
    cards(a, "a", as, aRate);
    cards(b, "b", bs, bRate);
    fake = builder.build();
    assertThat(names(rails().usable())).isEqualTo(rails);
    assertThat(expecting(rails().usable().size())).isNotEqualTo(Verdict.FAILED);
    assertThat(expecting(rails().usable().size() + 1)).isEqualTo(Verdict.FAILED);
  }

  @Test
  void managementPortIsNoRailWhenTheOnlyOneIsDown() {
    cards(DeviceProfile.BNXT_RE, "a", 1, 200);
    cards(DeviceProfile.IRDMA_ROCE, "m", 1, 25);
    fake = builder.build();
    fake.port("a0", 1).linkDown();
    assertThat(names(rails().all())).isEqualTo("a0");
    assertThat(expecting(1)).isEqualTo(Verdict.FAILED);
  }

  @Test
  void bondBesideRailsOfItsSpeedIsStorage() {
    cards(MLX5_ROCE, "a", 2, 100);
    add(DeviceProfile.MLX5_BOND, "bond", d -> {});
    fake = builder.build();
    assertThat(names(rails().all())).isEqualTo("a0 a1");
  }

  @Test
  void aSocketThatNoCardUsesIsSpare() {
    cards(MLX5_ROCE, "a", 2, 100);
    for (int i = 0; i < 2; i++) {
      String card = "a" + i;
      add(MLX5_ROCE, "s" + i, d -> d.sameAdapterAs(card).file("board_id", "a").portDown(1));
    }
    fake = builder.build();
    assertThat(names(rails().all())).isEqualTo("a0 a1");
    assertThat(HealthPolicy.standard().examine(fake.host()).verdict()).isEqualTo(Verdict.HEALTHY);

    fake.port("s1", 1).linkUp().transmit(4096).linkDown();
    assertThat(names(fake.host().rails().all())).isEqualTo("a0 a1 s1");
    assertThat(HealthPolicy.standard().examine(fake.host()).verdict()).isEqualTo(Verdict.DEGRADED);
    assertThat(expecting(2)).isEqualTo(Verdict.HEALTHY);
  }

  @Test
  void railWithoutAnAddressIsFaulty() {
    cards(MLX5_ROCE, "a", 2, 100);
    cards(MLX5_ROCE, "m", 1, 25);
    fake = builder.build();
    fake.netdev("eth1").removeAddress("192.0.2.2");
    assertThat(names(rails().usable())).isEqualTo("a0");
    assertThat(expecting(2)).isEqualTo(Verdict.FAILED);
    fake.netdev("eth0").removeAddress("192.0.2.1");
    assertThat(names(rails().usable())).isEqualTo("a0 a1");
  }

  @Test
  void unreadableGidsAreUnknown() {
    cards(MLX5_ROCE, "a", 2, 100);
    fake = builder.fail("sys/class/infiniband/a1/ports/1/gids", Fault.PERMISSION_DENIED).build();
    assertThat(expecting(2)).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void vfIsALinkOnlyWithoutItsPf() {
    fake = FakeHost.of(HostPreset.SRIOV_HOST);
    assertThat(names(rails().all())).isEqualTo("mlx5_0");
    assertThat(expecting(2)).isEqualTo(Verdict.FAILED);
    assertThat(Rails.of(fake.host().narrow(DeviceFilter.except("mlx5_0")).devices()).usable())
        .hasSize(5);
    assertThat(names(Rails.of(fake.host().devices(), DeviceFilter.only("mlx5_0", "mlx5_2")).all()))
        .isEqualTo("mlx5_0 mlx5_2");
  }

  @Test
  void vfStandsInForAPfThatAPodWasNotGiven() {
    add(MLX5_ROCE, "pf", DeviceSpec::withoutDeviceNodes);
    add(MLX5_VF, "others", d -> d.parent("pf").withoutDeviceNodes());
    add(MLX5_VF, "mine", d -> d.parent("pf"));
    add(MLX5, "faster", DeviceSpec::withoutDeviceNodes);
    fake = builder.containerView().build();
    assertThat(names(rails().usable())).isEqualTo("mine");
    assertThat(expecting(1)).isEqualTo(Verdict.HEALTHY);
    fake.port("pf", 1).linkDown();
    assertThat(rails().usable()).isEmpty();
  }

  @Test
  void vfStandsInForAnUplink() {
    fake = FakeHost.of(HostPreset.SWITCHDEV);
    assertThat(rails().ncclIbHca(fake.host().portIds())).hasValue("=mlx5_1:1");
    assertThat(expecting(1)).isEqualTo(Verdict.HEALTHY);
    assertThat(expecting(2)).isEqualTo(Verdict.FAILED);
    fake.port("mlx5_0", 4).linkDown();
    assertThat(HealthPolicy.standard().examine(fake.host()).verdict()).isEqualTo(Verdict.FAILED);
  }

  @Test
  void efaHasNoRateAndNoPlaceInNccl() {
    fake = builder.device(DeviceProfile.EFA, "efa").build();
    assertThat(rails().ncclIbHca(rails().all())).isEmpty();
    assertThat(rails().ucxNetDevices(rails().all())).hasValue("efa:1");
    assertThat(fake.host().narrow(DeviceFilter.rateAtLeast(400 * GIGABIT)).devices()).hasSize(1);
    HealthPolicy policy =
        HealthPolicy.builder().expectActivePorts(1).expectRate(400 * GIGABIT).build();
    assertThat(policy.examine(fake.host()).verdict()).isEqualTo(Verdict.HEALTHY);
  }

  @Test
  void softwareDevicesAreRailsWhereThereIsNothingElse() {
    fake = builder.rxe("a", "eth0").rxe("b", "eth1").build();
    fake.port("b", 1).rate("2.5 Gb/sec (1X SDR)");
    assertThat(names(rails().usable())).isEqualTo("a b");
  }
}
