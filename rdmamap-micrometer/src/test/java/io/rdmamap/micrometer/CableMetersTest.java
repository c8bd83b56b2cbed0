package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.cable.FakeCables;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CableMetersTest {
  private static final String ETH0 = "netdev=eth0,port=1";

  @Test
  void aWornCable() {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
        Rig rig = new Rig(fake)) {
      FakeCables.on(fake)
          .pcieErrors("mlx5_0", 7)
          .firmwareError("mlx5_0", false)
          .cable("eth0")
          .dim(3, 10)
          .noise(3, 1e-4)
          .loseBlocks(2)
          .celsius(72);
      fake.advance(Duration.ofSeconds(15));
      Map<String, Double> samples = rig.refreshAndScrape();
      assertThat(samples)
          .containsAtLeast(
              "rdma_cable_fec_uncorrectable_blocks_total{device=mlx5_0," + ETH0 + "}",
              2.0,
              "rdma_cable_module_temperature_margin_celsius{device=mlx5_0," + ETH0 + "}",
              -2.0,
              "rdma_pcie_errors_total{address=0000:11:00.0,device=mlx5_0,severity=correctable}",
              7.0,
              "rdma_firmware_healthy{device=mlx5_0,handle=pci/0000:11:00.0,reporter=fw_fatal}",
              0.0,
              "rdma_source_up{source=cables}",
              1.0);
      assertThat(samples.get("rdma_cable_bit_error_ratio{device=mlx5_0," + ETH0 + ",stage=raw}"))
          .isWithin(1e-8)
          .of(2.5e-5);
      assertThat(
              samples.get(
                  "rdma_cable_light_margin_decibels{device=mlx5_0,direction=rx,lane=3,"
                      + ETH0
                      + "}"))
          .isWithin(0.1)
          .of(-3);
      assertThat(
              samples.get("rdma_cable_light_watts{device=mlx5_0,direction=rx,lane=3," + ETH0 + "}"))
          .isWithin(1e-9)
          .of(8e-5);
    }
  }

  @Test
  void theyCanBeLeftOut() {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
        Rig rig = new Rig(Rig.builder(fake).cables(false))) {
      assertThat(rig.scrape().toString()).doesNotContain("cable");
    }
  }
}
