package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.qos.FakeQos;
import java.util.Set;
import org.junit.jupiter.api.Test;

class IsRoceLosslessTest {
  @Test
  void tellsALosslessPortFromALossyOne() {
    try (var fake = FakeHost.of(HostPreset.ROCE_SERVER)) {
      FakeQos.on(fake).change("eth1", qos -> qos.pfcPriorities(Set.of(4)));
      String path = ": rdma_cm gives traffic class 106, so DSCP 26, so priority 3, which has ";
      assertThat(IsRoceLossless.explain(fake.host()))
          .containsExactly(
              "mlx5_0/1" + path + "PFC: lossless", "mlx5_1/1" + path + "no PFC: lossy");
    }
  }
}
