package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.placement.Expectation;
import io.rdmamap.testkit.FakeHost;
import org.junit.jupiter.api.Test;

class RailMetersTest {
  @Test
  void theCountsFollowALinkAtTheNextSample() {
    try (FakeHost fake = FakeHost.builder().mlx5("a").mlx5("b").mlx5Roce("m", "eth0").build();
        Rig rig = new Rig(Rig.builder(fake).expect(Expectation.none().withCount(2)))) {
      assertThat(rig.scrape())
          .containsAtLeast("rdma_rails", 2.0, "rdma_rails_usable", 2.0, "rdma_rails_expected", 2.0);

      fake.port("b", 1).linkDown();
      assertThat(rig.refreshAndScrape())
          .containsAtLeast("rdma_rails", 2.0, "rdma_rails_usable", 1.0);

      fake.device("a").unplug();
      assertThat(rig.refreshAndScrape())
          .containsAtLeast("rdma_rails", 1.0, "rdma_rails_usable", 0.0);
    }
  }
}
