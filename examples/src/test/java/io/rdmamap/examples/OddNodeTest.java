package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.fleet.FleetComparison;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.testkit.FakeFleet;
import io.rdmamap.testkit.HostPreset;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class OddNodeTest {
  @Test
  void findsTheOddNodeOfFiveHundred() {
    Map<String, HostProfile> profiles =
        FakeFleet.of(500, HostPreset.ROCE_SERVER)
            .except(137, host -> host.alter("mlx5_1", d -> d.firmwareVersion("22.31.1014")))
            .map(fake -> HostProfile.read(fake.host()));
    FleetComparison fleet = FleetComparison.of(profiles);

    assertThat(fleet.groups().get(0)).hasSize(499);
    assertThat(fleet.differences().keys()).containsExactly("node137");
    assertThat(fleet.differences().get("node137").get(0).value()).isEqualTo("22.31.1014");
  }
}
