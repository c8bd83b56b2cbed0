package io.rdmamap.testkit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FakeFleetTest {
  @ParameterizedTest
  @EnumSource
  void hostsShareNoIdentityAndAreHealthy(HostPreset preset) {
    List<Object> all = new ArrayList<>();
    for (int number : List.of(1, 2, 4096)) {
      try (FakeHost fake = FakeFleet.of(4096, preset).build(number)) {
        Set<Object> own = new HashSet<>();
        for (RdmaDevice device : fake.host().devices()) {
          own.add(device.nodeGuid().orElseThrow());
          device.ports().forEach(port -> port.gids().forEach(entry -> own.add(entry.gid())));
        }
        fake.netdevs().forEach(netdev -> own.addAll(netdev.addresses()));
        all.addAll(own);
        assertThat(HealthPolicy.installed().examine(fake.host()).verdict())
            .isEqualTo(Verdict.HEALTHY);
      }
    }
    assertThat(all).containsNoDuplicates();
  }

  @Test
  void theFirstHostIsThePresetItself() {
    try (FakeHost first = FakeFleet.of(2, HostPreset.GPU_NODE).build(1);
        FakeHost preset = FakeHost.of(HostPreset.GPU_NODE)) {
      assertThat(first.host().inventory()).isEqualTo(preset.host().inventory());
    }
  }

  @Test
  void anAddressThatWasAskedForIsKept() {
    try (FakeHost fake =
        FakeHost.builder()
            .hostNumber(7)
            .preset(HostPreset.LAPTOP)
            .addresses("eth0", "192.0.2.9")
            .build()) {
      assertThat(fake.netdev("eth0").addresses().toString()).isEqualTo("[/192.0.2.9]");
    }
  }

  @Test
  void aPresetsDeviceCanBeAlteredBeforeAndAfterItIsBuilt() {
    FakeHost.Builder host = FakeHost.builder().preset(HostPreset.GPU_NODE);
    assertThat(assertThrows(IllegalArgumentException.class, () -> host.alter("mlx5_8", d -> {})))
        .hasMessageThat()
        .contains("mlx5_7");
    try (FakeHost fake =
        host.alter("mlx5_3", d -> d.firmwareVersion("1.2.3").pci(p -> p.link(4, 8))).build()) {
      fake.device("mlx5_4").firmwareVersion("4.5.6").pciLink(3, 4);
      Inventory inventory = fake.host().inventory();
      RdmaDevice third = inventory.device("mlx5_3").orElseThrow();
      RdmaDevice fourth = inventory.device("mlx5_4").orElseThrow();
      assertThat(third.firmwareVersion()).hasValue("1.2.3");
      assertThat(third.pciFunction().orElseThrow().currentLink()).hasValue(new PciLink(16, 8));
      assertThat(fourth.firmwareVersion()).hasValue("4.5.6");
      assertThat(fourth.pciFunction().orElseThrow().currentLink()).hasValue(new PciLink(8, 4));
    }
  }

  @Test
  void aMirrorFollowsEveryChange(@TempDir Path dir) {
    try (FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      RdmaHost mirror = RdmaHost.at(fake.mirrorTo(dir));
      try (Sampler sampler = mirror.sampler(CounterSelection.traffic())) {
        List<Runnable> changes =
            List.of(
                () -> {},
                () -> fake.port("mlx5_0", 1).transmit(4000),
                () -> fake.advance(Duration.ofSeconds(5)),
                () -> fake.port("mlx5_0", 1).resetCounters(),
                () -> fake.port("mlx5_1", 1).linkDown(),
                () -> fake.device("mlx5_1").rename("roce1"),
                () -> fake.device("roce1").unplug(),
                () -> fake.device("roce1").replug(),
                () -> fake.settings().mtu("eth0", 9000));
        for (Runnable change : changes) {
          change.run();
          assertThat(mirror.devices()).isEqualTo(fake.host().devices());
          assertThat(sampler.sample().ports().stream().map(port -> port.traffic()).toList())
              .isEqualTo(
                  fake.host().counters().ports().stream().map(port -> port.traffic()).toList());
        }
      }
    }
  }
}
