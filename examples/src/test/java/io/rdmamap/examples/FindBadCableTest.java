package io.rdmamap.examples;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.cable.Cables;
import io.rdmamap.netlink.cable.CableReader;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.cable.FakeCables;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FindBadCableTest {
  @Test
  void findsTheNoisyOne() {
    try (var fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      CableReader reader = CableReader.of(fake.host());
      Cables before = reader.read();
      FakeCables.on(fake).cable("eth1").fade(3, 2.0).noise(3, 1e-4);
      fake.advance(Duration.ofHours(5));
      assertThat(getOnlyElement(FindBadCable.noisy(reader, before))).startsWith("mlx5_1/1 ");
    }
  }
}
