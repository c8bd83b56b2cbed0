package io.rdmamap.micrometer;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.placement.Expectation;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakeNetdev;
import java.util.List;
import java.util.stream.IntStream;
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
          .containsAtLeast("rdma_rails", 1.0, "rdma_rails_lost", 1.0, "rdma_rails_usable", 0.0);
    }
  }

  @Test
  void aGidTableIsReadOnlyUpToARoutableAddress() {
    try (FakeHost fake = twoRocePorts()) {
      fake.netdev("eth1").addAddress("192.0.2.2");
      assertThat(usableRails(fake)).isEqualTo(2);
      assertThat(fake.log().opens().stream().filter(file -> file.contains("/gids/")).count())
          .isAtMost(8);
    }
  }

  @Test
  void anAddressAfterAHoleCounts() {
    try (FakeHost fake = twoRocePorts()) {
      FakeNetdev netdev = fake.netdev("eth1").addAddress("169.254.0.2");
      List<String> earlier = IntStream.range(10, 60).mapToObj(i -> "192.0.2." + i).toList();
      earlier.forEach(netdev::addAddress);
      netdev.addAddress("2001:db8::2");
      earlier.forEach(netdev::removeAddress);
      assertThat(usableRails(fake)).isEqualTo(2);

      netdev.removeAddress("2001:db8::2");
      assertThat(usableRails(fake)).isEqualTo(1);
      netdev.removeAddress("169.254.0.2");
      assertThat(usableRails(fake)).isEqualTo(1);
      fake.port("b", 1).clearGids();
      assertThat(usableRails(fake)).isEqualTo(1);
    }
  }

  private static FakeHost twoRocePorts() {
    FakeHost fake = FakeHost.builder().mlx5Roce("a", "eth0").mlx5Roce("b", "eth1").build();
    for (String name : List.of("eth0", "eth1")) {
      FakeNetdev netdev = fake.netdev(name);
      netdev.addresses().stream()
          .filter(address -> !address.isLinkLocalAddress())
          .forEach(address -> netdev.removeAddress(address.getHostAddress()));
    }
    fake.netdev("eth0").addAddress("192.0.2.1");
    return fake;
  }

  /** Returns the meter's count, having checked it against that from whole GID tables. */
  private static int usableRails(FakeHost fake) {
    Expectation two = Expectation.none().withCount(2);
    int usable = fake.host().rails(two).usable().size();
    fake.log().clear();
    try (Rig rig = new Rig(Rig.builder(fake).expect(two))) {
      assertThat(rig.scrape()).containsEntry("rdma_rails_usable", (double) usable);
    }
    return usable;
  }
}
