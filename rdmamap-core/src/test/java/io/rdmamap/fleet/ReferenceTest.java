package io.rdmamap.fleet;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.fleet.FleetComparisonTest.profile;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Verdict;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReferenceTest {
  /** Operators keep such files, so this text must be read for ever. */
  private static final String TYPED =
      """
      # Storage nodes
      rdmamap profile 1

      devices mlx5_0 mlx5_1
        FirmwareVersion=22.39.1002   # since March
      \tport 1 state = active
        port 1 mtu = 1024
      """;

  private static HealthReport judge(String reference, Consumer<FakeHost> change) {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      fake.devices().forEach(device -> device.firmwareVersion("22.39.1002"));
      change.accept(fake);
      return HealthPolicy.builder()
          .add(HostProfile.parse(reference).asRule())
          .build()
          .examine(fake.host());
    }
  }

  @ParameterizedTest
  @EnumSource
  void textComesBackEqualAndIsShort(HostPreset preset) {
    HostProfile profile = profile(preset, fake -> {});
    assertThat(HostProfile.parse(profile.toString())).isEqualTo(profile);
    assertThat(profile.toString().lines().count()).isAtMost(100);
  }

  @Test
  void outsideTextStaysOneValue() {
    HostProfile odd =
        profile(
            FakeHost.builder()
                .device(
                    DeviceProfile.RXE,
                    "a#b@c=%",
                    d -> d.firmwareVersion("1 # 2%+\033[31m\ndevices x")),
            fake -> {});
    assertThat(odd.toString()).doesNotContain("\033");
    assertThat(HostProfile.parse(odd.toString())).isEqualTo(odd);
  }

  @Test
  void aTypedReferenceChecksOnlyWhatItSays() {
    HealthReport report = judge(TYPED, fake -> fake.device("mlx5_0").rename("roce0"));
    assertThat(report.findingsOfRule("like-reference")).isEmpty();
    assertThat(judge(TYPED.replace("\n", "\r\n"), fake -> {}).findingsOfRule("like-reference"))
        .isEmpty();
  }

  @Test
  void aDeviceThatAFilterLeavesOutIsNotMissing() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      HealthPolicy policy =
          HealthPolicy.builder().add(HostProfile.read(fake.host()).asRule()).build();
      RdmaHost rails = fake.host().narrow(DeviceFilter.linkLayer(LinkLayer.INFINIBAND));
      RdmaHost first = fake.host().narrow(DeviceFilter.only("mlx5_0"));
      assertThat(policy.examine(rails).verdict()).isEqualTo(Verdict.HEALTHY);

      fake.device("mlx5_3").unplug();
      assertThat(policy.examine(rails).findingsOfRule("like-reference").get(0).message())
          .startsWith("mlx5_3: presence is absent");
      assertThat(policy.examine(first).findingsOfRule("like-reference").toString())
          .doesNotContain("presence");
    }
  }

  @Test
  void aQosNameIgnoresCaseAndIsRefusedIfMisspelt() {
    assertThat(HostProfile.parse(TYPED + "port 1 QOS.pfcpriorities = 5"))
        .isEqualTo(HostProfile.parse(TYPED + "port 1 qos.pfcPriorities = 5"));
    assertThat(
            assertThrows(
                IllegalArgumentException.class,
                () -> HostProfile.parse(TYPED + "port 1 qos.pfc = 5")))
        .hasMessageThat()
        .contains("qos.pfcPriorities");
  }

  @Test
  void aDifferenceDegradesItsDevice() {
    HealthReport report = judge(TYPED, f -> f.devices().forEach(d -> d.firmwareVersion("22.1.1")));
    assertThat(report.verdict("mlx5_1")).isEqualTo(Verdict.DEGRADED);
    assertThat(report.findingsOfRule("like-reference").get(0).limit()).hasValue("22.39.1002");
  }

  @Test
  void aMissingDeviceDegradesTheHostAndAnExtraOneCanBeAllowed() {
    HealthReport report = judge(TYPED, fake -> fake.device("mlx5_1").unplug());
    assertThat(report.verdict()).isEqualTo(Verdict.DEGRADED);
    assertThat(report.findingsOfRule("like-reference").get(0).message())
        .startsWith("mlx5_1: presence");

    String one = TYPED.replace(" mlx5_1", "");
    assertThat(judge(one, fake -> {}).verdict()).isEqualTo(Verdict.DEGRADED);
    assertThat(judge(one + "partial devices", fake -> {}).verdict()).isEqualTo(Verdict.HEALTHY);
  }

  @Test
  void whatCannotBeReadIsUnknown() {
    HealthReport report =
        judge(TYPED, f -> f.fail("/sys/class/infiniband/mlx5_0/fw_ver", Fault.PERMISSION_DENIED));
    assertThat(report.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(report.findingsOfRule("like-reference").get(0).message())
        .contains("mlx5_0 firmwareVersion");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          firmware = 1          | line 8: no property is named "firmware"
          rate = 1              | line 8: rate belongs to a port
          port 1 driver = x     | line 8: driver belongs to the device
          port 1 mtu = 4096     | line 8: port 1 mtu is set twice
          driver =              | line 8: driver has no value
          driver: mlx5_core     | line 8: expected
          devices mlx5_0        | line 8: mlx5_0 is named twice
          devices a@3b          | line 8: expected a PCI address
          """)
  void aBadLineIsNamed(String line, String message) {
    assertThat(assertThrows(IllegalArgumentException.class, () -> HostProfile.parse(TYPED + line)))
        .hasMessageThat()
        .startsWith(message);
  }

  @Test
  void refusesWhatWouldCheckNothing() {
    assertThrows(IllegalArgumentException.class, () -> HostProfile.parse(""));
    assertThrows(IllegalArgumentException.class, () -> HostProfile.parse("rdmamap profile 1"));
    assertThrows(
        IllegalArgumentException.class, () -> HostProfile.parse(TYPED.replace("e 1", "e 2")));
    assertThrows(
        IllegalArgumentException.class, () -> HostProfile.parse(TYPED + " ".repeat(1 << 20)));
  }
}
