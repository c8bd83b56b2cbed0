package io.rdmamap.fleet;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.testkit.DeviceProfile.MLX4;
import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_VF;

import com.google.common.collect.Lists;
import io.rdmamap.testkit.FakeFleet;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class FleetComparisonTest {
  private static final HostProfile GPU = profile(HostPreset.GPU_NODE, fake -> {});
  private static final HostProfile ROCE = profile(HostPreset.ROCE_SERVER, fake -> {});

  static HostProfile profile(HostPreset preset, Consumer<FakeHost> change) {
    return profile(FakeHost.builder().preset(preset), change);
  }

  static HostProfile profile(FakeHost.Builder host, Consumer<FakeHost> change) {
    try (FakeHost fake = host.build()) {
      change.accept(fake);
      return HostProfile.read(fake.host());
    }
  }

  /** Takes counts and profiles in turn, and names the hosts h0, h1 and so on. */
  private static FleetComparison compare(Object... countsAndProfiles) {
    Map<String, HostProfile> hosts = new LinkedHashMap<>();
    for (int i = 0; i < countsAndProfiles.length; i += 2) {
      Collections.nCopies((int) countsAndProfiles[i], (HostProfile) countsAndProfiles[i + 1])
          .forEach(profile -> hosts.put("h" + hosts.size(), profile));
    }
    return FleetComparison.of(hosts);
  }

  private static List<String> odd(FleetComparison fleet) {
    return fleet.differences().entries().stream()
        .map(e -> e.getKey() + " " + e.getValue())
        .toList();
  }

  private static List<Integer> sizes(FleetComparison fleet) {
    return Lists.transform(fleet.groups(), List::size);
  }

  private static HostProfile oldFirmware(String device) {
    return profile(HostPreset.GPU_NODE, fake -> fake.device(device).firmwareVersion("1.0"));
  }

  @Test
  void hostsWithOtherGuidsAndAddressesHaveEqualProfiles() {
    var profiles = FakeFleet.of(3, HostPreset.ROCE_SERVER).map(f -> HostProfile.read(f.host()));
    assertThat(profiles.values().stream().distinct().count()).isEqualTo(1);
  }

  @Test
  void eachOddHostIsHeldAgainstTheMajorityEvenIfNoTwoAreEqual() {
    HostProfile narrow = profile(HostPreset.GPU_NODE, f -> f.device("mlx5_2").pciLink(5, 8));
    HostProfile slow =
        profile(HostPreset.GPU_NODE, f -> f.port("mlx5_7", 1).rate("200 Gb/sec (4X HDR)"));
    HostProfile down = profile(HostPreset.GPU_NODE, f -> f.port("mlx5_1", 1).linkDown());
    FleetComparison fleet = compare(1, narrow, 1, slow, 1, down);
    assertThat(odd(fleet))
        .containsExactly(
            "h0 mlx5_2: pcieLink is 32.0 GT/s x8, not 32.0 GT/s x16",
            "h1 mlx5_7/1: rate is 200 Gb/sec (4X HDR), not 400 Gb/sec (4X NDR)",
            "h2 mlx5_1/1: state is DOWN, not ACTIVE");
    assertThat(sizes(fleet)).containsExactly(1, 1, 1);
  }

  @Test
  void aSwitchsUplinkShowsOnWhatIsBeneathIt() {
    HostProfile narrow =
        profile(
            HostPreset.GPU_NODE,
            f -> {
              var card = f.host().device("mlx5_2").orElseThrow().pciFunction().orElseThrow();
              f.settings().pciLink(card.bridges().get(1).toString(), 5, 8);
            });
    List<String> found = odd(compare(3, GPU, 1, narrow));
    assertThat(found).contains("h3 mlx5_2: pcieUplink is 32.0 GT/s x8, not 32.0 GT/s x16");
    assertThat(found.toString()).contains("pcieUplink is x8, not x16");
    assertThat(found.toString()).doesNotContain("mlx5_7");
    assertThat(HostProfile.parse(narrow.toString())).isEqualTo(narrow);
  }

  private static HostProfile twoCards(int bus, String firstModel, String secondModel) {
    String card = "devices mlx5_%d@0000:%02x:00.0\nmodel = %s\n";
    return HostProfile.parse(
        "rdmamap profile 1\n"
            + card.formatted(0, bus, firstModel)
            + card.formatted(1, bus + 1, secondModel));
  }

  @Test
  void aCardThatAShiftOfBusNumbersMovesToItsNeighboursAddressIsStillItself() {
    HostProfile usual = twoCards(0x19, "15b3:1021", "15b3:101d");
    HostProfile shifted = twoCards(0x1a, "15b3:1021", "15b3:101d");
    assertThat(shifted.differencesFrom(usual)).isEmpty();
    assertThat(sizes(compare(5, usual, 1, shifted))).containsExactly(6);
    assertThat(odd(compare(5, usual, 1, twoCards(0x19, "15b3:101d", "15b3:1021"))))
        .containsExactly(
            "h5 mlx5_0: model is 15b3:101d, not 15b3:1021",
            "h5 mlx5_1: model is 15b3:1021, not 15b3:101d");
  }

  @Test
  void twoKindsOfNodeAreTwoGroups() {
    for (int others : List.of(2, 20, 200)) {
      FleetComparison fleet = compare(200, GPU, others, ROCE);
      assertThat(sizes(fleet)).containsExactly(200, others).inOrder();
      assertThat(odd(fleet)).isEmpty();
    }
  }

  @Test
  void anOddHostOfTheSmallerKindIsHeldAgainstItsOwn() {
    HostProfile odd = profile(HostPreset.ROCE_SERVER, f -> f.port("mlx5_1", 1).linkDown());
    assertThat(odd(compare(200, GPU, 3, ROCE, 1, odd)))
        .containsExactly("h203 mlx5_1/1: state is DOWN, not ACTIVE");
  }

  @Test
  void aLoneHostOfAnotherKindIsOdd() {
    assertThat(compare(5, GPU, 1, ROCE).differences().keySet()).containsExactly("h5");
  }

  @Test
  void halfAnUpgradeIsTwoGroupsAndAFewStragglersAreOdd() {
    HostProfile old = oldFirmware("mlx5_3");
    assertThat(odd(compare(120, GPU, 80, old))).isEmpty();
    assertThat(sizes(compare(120, GPU, 80, old))).containsExactly(120, 80).inOrder();
    assertThat(compare(190, GPU, 10, old).differences().keySet()).hasSize(10);
    assertThat(compare(1, GPU, 1, old).differences().keySet()).containsExactly("h1");
  }

  @Test
  void aMissingCardIsOneDifferenceAndShiftsNoOther() {
    HostProfile lost = profile(HostPreset.GPU_NODE, f -> f.device("mlx5_3").unplug());
    assertThat(odd(compare(1, lost, 2, GPU)))
        .containsExactly("h0 mlx5_3: presence is absent, not present");
    assertThat(odd(compare(1, GPU, 5, lost)))
        .containsExactly("h0 mlx5_3: presence is present, not absent");
  }

  @Test
  void aFewHostsThatLostEveryDeviceAreOdd() {
    HostProfile none = profile(HostPreset.GPU_NODE, f -> f.devices().forEach(d -> d.unplug()));
    assertThat(compare(200, GPU, 3, none).differences().get("h200")).hasSize(9);
    assertThat(compare(14, GPU, 2, none).differences().keySet()).containsExactly("h14", "h15");
  }

  @Test
  void manyHostsWithOneMoreCardOrOneFewerAreAKindOfTheirOwn() {
    HostProfile more =
        profile(FakeHost.builder().preset(HostPreset.ROCE_SERVER).mlx5("mlx5_2"), fake -> {});
    HostProfile b200 = profile(HostPreset.B200_NODE, fake -> {});
    for (FleetComparison fleet :
        List.of(
            compare(80, ROCE, 20, more), compare(80, more, 20, ROCE), compare(80, GPU, 20, b200))) {
      assertThat(sizes(fleet)).containsExactly(80, 20).inOrder();
      assertThat(odd(fleet)).isEmpty();
    }
    assertThat(compare(80, ROCE, 2, more).differences().keySet()).hasSize(2);
  }

  @Test
  void portsThatAreDownTogetherAreOddUntilTheyAreMany() {
    HostProfile down = profile(HostPreset.GPU_NODE, f -> f.port("mlx5_3", 1).linkDown());
    assertThat(compare(5, GPU, 3, down).differences().keySet()).containsExactly("h5", "h6", "h7");
    assertThat(odd(compare(50, GPU, 30, down))).isEmpty();
  }

  @Test
  void aMissingPortIsADifference() {
    HostProfile one = profile(FakeHost.builder().device(MLX4, "mlx4_0", d -> d.ports(1)), f -> {});
    HostProfile two = profile(FakeHost.builder().device(MLX4, "mlx4_0", d -> d.ports(2)), f -> {});
    assertThat(odd(compare(9, two, 1, one))).containsExactly("h9 mlx4_0: ports is 1, not 2");
    HostProfile typed = HostProfile.parse("rdmamap profile 1\ndevices mlx4_0\nport 2 state=ACTIVE");
    assertThat(one.differencesFrom(typed).toString())
        .isEqualTo("[mlx4_0/2: presence is absent, not present]");
    assertThat(two.differencesFrom(typed)).isEmpty();
  }

  @Test
  void equalCardsThatAShiftMovesKeepTheirOwnValues() {
    HostProfile usual = twoCards(0x40, "15b3:1021\nnumaNode = 0", "15b3:1021\nnumaNode = 1");
    HostProfile shifted = twoCards(0x41, "15b3:1021\nnumaNode = 0", "15b3:1021\nnumaNode = 1");
    assertThat(sizes(compare(9, usual, 1, shifted))).containsExactly(10);
  }

  @Test
  void renamedDevicesMatchByTheirSlotsAndKeepTheirOwnNames() {
    HostProfile renamed =
        profile(
            HostPreset.GPU_NODE,
            fake -> {
              fake.device("mlx5_0").rename("spare");
              fake.device("mlx5_7").rename("mlx5_0");
              fake.device("spare").rename("mlx5_7");
              fake.device("mlx5_bond_0").rename("rocep1");
            });
    assertThat(sizes(compare(2, GPU, 1, renamed))).containsExactly(3);

    HostProfile odd =
        profile(HostPreset.GPU_NODE, f -> f.device("mlx5_3").rename("ibp9").firmwareVersion("1.0"));
    FleetComparison fleet = compare(9, GPU, 1, odd, 1, oldFirmware("mlx5_3"));
    assertThat(sizes(fleet)).containsExactly(9, 2).inOrder();
    assertThat(fleet.differences().get("h9").get(0).device()).isEqualTo("ibp9");
  }

  @Test
  void madeUpPciAddressesStillMatch() {
    List<Object> hosts = new ArrayList<>();
    for (String domain : List.of("0101", "7a3c", "00f2")) {
      hosts.add(1);
      hosts.add(
          profile(
              FakeHost.builder()
                  .device(MLX5, "mlx5_0", d -> d.pci(p -> p.address(domain + ":05:00.0"))),
              fake -> {}));
    }
    assertThat(sizes(compare(hosts.toArray()))).containsExactly(3);
  }

  @Test
  void virtualFunctionsAreCountedOnTheirParent() {
    HostProfile usual = profile(HostPreset.SRIOV_HOST, fake -> {});
    HostProfile busy = profile(HostPreset.SRIOV_HOST, fake -> fake.device("mlx5_2").unplug());
    HostProfile more =
        profile(
            FakeHost.builder()
                .preset(HostPreset.SRIOV_HOST)
                .device(MLX5_VF, "mlx5_9", d -> d.parent("mlx5_0")),
            fake -> {});
    assertThat(odd(compare(2, usual, 1, busy, 1, more)))
        .containsExactly("h3 mlx5_0: virtualFunctions is 5, not 4");
  }

  @Test
  void noUnreadableFileMakesAHostDifferent() {
    try (FakeHost fake =
        FakeHost.builder()
            .preset(HostPreset.ROCE_SERVER)
            .device(MLX5_VF, "mlx5_2", d -> d.parent("mlx5_0").gidSlots(4))
            .gpu(p -> {})
            .build()) {
      HostProfile sound = HostProfile.read(fake.host());
      List<String> paths =
          fake.log().touched().stream()
              .distinct()
              .filter(
                  path ->
                      Files.exists(fake.root().resolve(path))
                          && !path.matches("/|/sys(/class(/infiniband)?)?|.*/\\d\\d+"))
              .toList();
      assertThat(paths.size()).isGreaterThan(50);
      int incomplete = 0;
      for (String path : paths) {
        fake.fail(path, Fault.PERMISSION_DENIED);
        FleetComparison fleet = compare(2, sound, 1, HostProfile.read(fake.host()));
        fake.heal(path);
        assertWithMessage(path).that(odd(fleet)).isEmpty();
        assertWithMessage(path).that(sizes(fleet)).containsExactly(3);
        incomplete += fleet.incomplete().size();
      }
      assertThat(incomplete).isGreaterThan(paths.size() / 2);
    }
  }

  @Test
  void anInventoryAloneSaysNothingOfGpus() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      HostProfile bare = HostProfile.of(fake.host().inventory());
      assertThat(sizes(compare(5, bare, 3, GPU))).containsExactly(8);
      assertThat(sizes(compare(3, bare, 5, GPU))).containsExactly(8);

      fake.settings().pciLink(fake.host().gpus().get(2).address().toString(), 5, 4);
      assertThat(odd(compare(5, bare, 2, GPU, 1, HostProfile.read(fake.host()))))
          .containsExactly(
              "h7 " + fake.host().gpus().get(2).address() + ": pcieWidth is x4, not x16");
    }
  }

  @Test
  void noHostsAreNoGroups() {
    assertThat(compare().groups()).isEmpty();
  }
}
