package io.rdmamap.placement;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.testkit.DeviceProfile.BNXT_RE;
import static io.rdmamap.testkit.DeviceProfile.EFA;
import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_BOND;
import static io.rdmamap.testkit.DeviceProfile.MLX5_ROCE;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.DeviceSpec;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.PciSpec;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The builds of well-known machines. Devices whose names begin with r are their rails. */
@Tag("slow")
class KnownMachinesTest {
  /** A machine with GPUs on switches s0 and up, or with all on root ports if there are none. */
  private static final class Machine {
    final FakeHost.Builder host = FakeHost.builder();
    final String name;
    final int switches;
    int devices;

    Machine(String name, int gpus, int switches) {
      this.name = name;
      this.switches = switches;
      IntStream.range(0, switches).forEach(i -> host.pciSwitch("s" + i, p -> p.hostBridge(i)));
      IntStream.range(0, gpus).forEach(i -> host.gpu(p -> place(p, i, true)));
    }

    void place(PciSpec pci, int index, boolean besideGpu) {
      if (besideGpu && switches > 0) {
        pci.behind("s" + index % switches);
      }
    }

    Machine cards(String kind, int count, DeviceProfile profile, String chip, int ports, int rate) {
      for (int i = 0; i < count; i++) {
        int index = i;
        String first = kind + devices;
        for (int port = 0; port < ports; port++) {
          boolean second = port > 0;
          host.device(
              profile,
              kind + devices++,
              d -> {
                d.gidSlots(4).rate(rate + " Gb/sec (4X)").file("device/device", chip + "\n");
                d.file("board_id", chip + " with " + ports);
                if (second) {
                  d.sameAdapterAs(first);
                } else {
                  d.pci(p -> place(p, index, !kind.equals("far")));
                }
              });
        }
      }
      return this;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Machine> machines() {
    return Stream.of(
        new Machine("DGX A100", 8, 4)
            .cards("r", 8, MLX5, "0x101b", 1, 200)
            .cards("far", 2, MLX5, "0x101b", 2, 200),
        new Machine("DGX H100", 8, 8)
            .cards("r", 8, MLX5, "0x1021", 1, 400)
            .cards("far", 2, MLX5, "0x1021", 2, 400),
        new Machine("XE9680", 8, 4)
            .cards("r", 8, MLX5_ROCE, "0x1021", 1, 400)
            .cards("near", 2, MLX5_ROCE, "0xa2dc", 2, 200),
        new Machine("XE9680 with older rails", 8, 4)
            .cards("r", 8, MLX5, "0x101b", 1, 200)
            .cards("near", 2, MLX5_ROCE, "0x1021", 1, 400),
        new Machine("H20 with bonds", 8, 4)
            .cards("r", 4, MLX5_BOND, "0x1021", 1, 200)
            .cards("far", 1, MLX5_BOND, "0x1021", 1, 200),
        new Machine("MI300X", 8, 8)
            .cards("r", 8, BNXT_RE, "0x1760", 1, 400)
            .cards("near", 2, MLX5_ROCE, "0x101d", 2, 100),
        new Machine("GB200", 4, 0)
            .cards("r", 4, MLX5, "0x1021", 1, 400)
            .cards("far", 2, MLX5_ROCE, "0xa2dc", 2, 200),
        new Machine("GB200 on RoCE", 4, 0)
            .cards("r", 4, MLX5_ROCE, "0x1021", 1, 400)
            .cards("far", 2, MLX5_ROCE, "0xa2dc", 2, 200),
        new Machine("Azure ND", 8, 0)
            .cards("r", 8, MLX5, "0x101e", 1, 400)
            .cards("far", 1, MLX5_ROCE, "0x101a", 1, 100),
        new Machine("Azure HB", 0, 0)
            .cards("r", 1, MLX5, "0x101c", 1, 200)
            .cards("far", 1, MLX5_ROCE, "0x1016", 1, 40),
        new Machine("AWS P5", 8, 8).cards("r", 32, EFA, "0xefa1", 1, 100),
        new Machine("OCI H100", 8, 8)
            .cards("r", 8, MLX5_ROCE, "0x1021", 2, 200)
            .cards("far", 2, MLX5_ROCE, "0x101d", 1, 100),
        new Machine("GKE A3 Ultra", 8, 4).cards("r", 8, MLX5_ROCE, "0x101e", 1, 400));
  }

  @ParameterizedTest
  @MethodSource("machines")
  void isHealthyUntilItsRailsGoDown(Machine machine) {
    try (FakeHost fake = machine.host.build()) {
      List<PortId> rails =
          fake.host().portIds().stream().filter(id -> id.device().startsWith("r")).toList();
      HealthPolicy plain = HealthPolicy.standard();
      HealthPolicy counting = HealthPolicy.builder().expectActivePorts(rails.size()).build();
      assertThat(fake.host().rails().usable()).isEqualTo(rails);
      assertThat(plain.examine(fake.host()).reasons()).isEmpty();
      assertThat(counting.examine(fake.host()).reasons()).isEmpty();

      fake.port(rails.get(0).device(), 1).linkDown().rate("10 Gb/sec (4X SDR)");
      assertThat(plain.examine(fake.host()).verdict())
          .isEqualTo(rails.size() > 1 ? Verdict.DEGRADED : Verdict.FAILED);
      assertThat(counting.examine(fake.host()).verdict()).isEqualTo(Verdict.FAILED);

      rails.forEach(rail -> fake.port(rail.device(), 1).linkDown().rate("10 Gb/sec (4X SDR)"));
      assertThat(fake.host().rails().all()).isEqualTo(rails);
      assertThat(plain.examine(fake.host()).verdict()).isEqualTo(Verdict.FAILED);
    }
  }

  @Test
  void aSwitchWithFewerRailsThanTheOthersHasLostOne() {
    try (FakeHost fake = new Machine("", 8, 4).cards("r", 7, MLX5, "0x1021", 1, 400).host.build()) {
      assertThat(getOnlyElement(HealthPolicy.standard().examine(fake.host()).reasons()).toString())
          .matches("DEGRADED adapter-missing: .* has lost one");
      assertThat(HealthPolicy.builder().expectActivePorts(7).build().examine(fake.host()).reasons())
          .isEmpty();
    }
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      assertThat(fake.host().narrow(DeviceFilter.except("mlx5_3")).rails().lost()).isEmpty();
    }
  }

  @Test
  void anExtraCardOnOneSwitchDoesNotMakeUpForARailOnAnother() {
    try (FakeHost fake = new Machine("", 8, 4).cards("r", 9, MLX5, "0x1021", 1, 400).host.build()) {
      fake.port("r1", 1).linkDown();
      assertThat(fake.host().rails(Expectation.none().withCount(8)).counted()).isEqualTo(7);
    }
  }

  private static Verdict verdict(FakeHost fake, String ports, String rate) {
    return HealthPolicy.builder()
        .expect(Expectation.parse(ports, rate))
        .build()
        .examine(fake.host())
        .verdict();
  }

  @Test
  void anExtraCardDoesNotMakeUpForALostRailEither() {
    try (FakeHost fake =
        new Machine("", 8, 4).cards("r", 9, MLX5_ROCE, "0x1021", 1, 400).host.build()) {
      fake.device("r1").unplug();
      assertThat(verdict(fake, "8", "400")).isEqualTo(Verdict.FAILED);
    }
  }

  @ParameterizedTest
  @CsvSource({"4, 0x101d, MLX5_ROCE", "4, 0x1760, IRDMA_ROCE", "0, 0x1760, IRDMA_ROCE"})
  void railsThatAllLostTheirDevicesAreNotReplaced(int switches, String chip, DeviceProfile other) {
    DeviceProfile profile = other == MLX5_ROCE ? MLX5_ROCE : BNXT_RE;
    Machine machine = new Machine("", 4, switches).cards("r", 4, profile, chip, 1, 100);
    try (FakeHost fake =
        machine.cards("far", 1, other, other == MLX5_ROCE ? chip : "0x159b", 1, 25).host.build()) {
      IntStream.range(0, 4).forEach(i -> fake.device("r" + i).unplug());
      assertThat(fake.host().rails().lost()).hasSize(4);
      assertThat(verdict(fake, "", "")).isEqualTo(Verdict.FAILED);
    }
  }

  @Test
  void slowerSecondPortsStayStorageWhenTheRailsDie() {
    try (FakeHost fake =
        new Machine("", 4, 2).cards("r", 4, MLX5_ROCE, "0x101d", 2, 100).host.build()) {
      IntStream.of(1, 3, 5, 7).forEach(i -> fake.port("r" + i, 1).rate("50 Gb/sec (2X EDR)"));
      assertThat(verdict(fake, "4", "100")).isEqualTo(Verdict.HEALTHY);
      for (int i = 0; i < 8; i += 2) {
        fake.port("r" + i, 1).transmit(4096).linkDown().rate("40 Gb/sec (4X QDR)");
        assertThat(verdict(fake, "", "")).isEqualTo(i < 6 ? Verdict.DEGRADED : Verdict.FAILED);
        assertThat(verdict(fake, "4", "")).isEqualTo(Verdict.FAILED);
      }
    }
  }

  @Test
  void aSpareSocketInInfiniBandModeOutranksNothing() {
    FakeHost.Builder host = new Machine("", 2, 2).cards("r", 2, MLX5_ROCE, "0x101b", 1, 100).host;
    List.of("r0", "r1")
        .forEach(card -> host.device(MLX5, card + "b", d -> d.sameAdapterAs(card).portDown(1)));
    try (FakeHost fake = host.build()) {
      assertThat(verdict(fake, "2", "100")).isEqualTo(Verdict.HEALTHY);
    }
  }

  @ParameterizedTest
  @CsvSource({"4, 4", "0, 1"})
  void railsFromTwoSellersAreAllRails(int switches, int others) {
    FakeHost.Builder host = new Machine("", 8, switches).cards("r", 8, MLX5, "0x1021", 1, 400).host;
    IntStream.range(0, others).forEach(i -> host.alter("r" + i, d -> d.file("board_id", "DEL36")));
    try (FakeHost fake = host.build()) {
      assertThat(verdict(fake, "8", "400")).isEqualTo(Verdict.HEALTHY);
      fake.device("r0").unplug();
      assertThat(fake.host().rails().usable()).hasSize(7);
    }
  }

  @ParameterizedTest
  @CsvSource({"'=r0,r1,r2,r3', 1", "r, 1", "^r0, 1", "'=r0,r1', 0"})
  void aFilterHidesOnlyALostRailThatItCannotHaveMeant(String list, int lost) {
    try (FakeHost fake =
        new Machine("", 4, 2).cards("r", 4, MLX5_ROCE, "0x1021", 1, 400).host.build()) {
      fake.device("r3").unplug();
      assertThat(fake.host().narrow(NcclIbHca.parse(list)).rails().lost()).hasSize(lost);
    }
  }

  @Test
  void aStoragePortThatIsRequiredNeedNotBeAsFastAsTheRails() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      assertThat(verdict(fake, "8,mlx5_bond_0/1", "400")).isEqualTo(Verdict.HEALTHY);
      fake.port("mlx5_bond_0", 1).linkDown();
      assertThat(verdict(fake, "8,mlx5_bond_0/1", "400")).isEqualTo(Verdict.FAILED);
    }
  }

  @Test
  void aNamedVfOnADeadCableFails() {
    try (FakeHost fake = FakeHost.of(HostPreset.SRIOV_HOST)) {
      assertThat(verdict(fake, "mlx5_1/1", "")).isEqualTo(Verdict.HEALTHY);
      fake.file("/sys/class/infiniband/mlx5_0/ports/1/state", "1: DOWN\n");
      assertThat(verdict(fake, "mlx5_1/1", "")).isEqualTo(Verdict.FAILED);
    }
  }

  @Test
  void aPodIsJudgedByTheRailsThatItWasGiven() {
    FakeHost.Builder pod = new Machine("", 4, 4).cards("r", 4, MLX5, "0x1021", 1, 400).host;
    List.of("r1", "r2", "r3").forEach(name -> pod.alter(name, DeviceSpec::withoutDeviceNodes));
    try (FakeHost fake = pod.containerView().build()) {
      fake.port("r2", 1).linkDown();
      assertThat(HealthPolicy.standard().examine(fake.host()).reasons()).isEmpty();
      fake.port("r0", 1).linkDown();
      assertThat(HealthPolicy.standard().examine(fake.host()).verdict()).isEqualTo(Verdict.FAILED);
    }
  }
}
