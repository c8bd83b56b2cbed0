package io.rdmamap.testkit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HostFaultTest {
  @ParameterizedTest
  @EnumSource(HostPreset.class)
  void aDeadRailIsExactlyOne(HostPreset preset) {
    try (FakeHost fake = FakeHost.of(preset)) {
      List<PortId> before = fake.host().rails().usable();
      assertThat(fake.inject(HostFault.DEAD_RAIL).toString()).isEqualTo(before.get(0).toString());
      assertThat(fake.host().rails().usable()).isEqualTo(before.subList(1, before.size()));
    }
  }

  @Test
  void eachFaultTakesAnotherRailAndMayComeLater() {
    try (FakeHost fake = FakeHost.of(HostPreset.GPU_NODE)) {
      FakePort worn = fake.inject(HostFault.WORN_CABLE);
      FakePort slow = fake.inject(HostFault.SLOW_LINK, Duration.ofSeconds(2));
      assertThat(worn + " " + slow).isEqualTo("mlx5_0/1 mlx5_1/1");
      long errors = worn.counter("symbol_error");
      fake.advance(Duration.ofSeconds(1));
      assertThat(worn.counter("symbol_error")).isGreaterThan(errors);
      assertThat(bitsPerSecond(fake, "mlx5_1")).isEqualTo(400e9);
      fake.advance(Duration.ofSeconds(1));
      assertThat(bitsPerSecond(fake, "mlx5_1")).isEqualTo(100e9);
    }
  }

  @Test
  void aFaultNeedsAUsableRail() {
    try (FakeHost fake = FakeHost.of(HostPreset.LAPTOP)) {
      fake.inject(HostFault.named(" Dead_Rail"));
      assertThat(
              assertThrows(IllegalArgumentException.class, () -> fake.inject(HostFault.SLOW_LINK)))
          .hasMessageThat()
          .isEqualTo("no usable rail is left for the fault slow-link");
    }
  }

  private static double bitsPerSecond(FakeHost fake, String device) {
    RdmaPort port = fake.host().device(device).orElseThrow().ports().get(0);
    return (double) port.rate().orElseThrow().bitsPerSecond();
  }
}
