package io.rdmamap.netlink;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.PortId;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ContainerCountersTest {
  private static PortCounters read(FakeHost fake, CounterSource source, String device) {
    RdmaHost host = fake.host().toBuilder().source(CounterSource.class, source).build();
    return host.counters().port(new PortId(device, 1)).orElseThrow();
  }

  @Test
  void anMlx5PodGetsItsHardwareCountersButStillNoByteCounts() {
    try (var fake = FakeHost.of(HostPreset.POD);
        var netlink = RdmaNetlink.open(fake.host())) {
      fake.port("mlx5_0", 1).transmit(1 << 20).setCounter("out_of_buffer", 7);
      assertThat(fake.host().counters().port(new PortId("mlx5_0", 1)).get().counters()).isEmpty();

      PortCounters port = read(fake, netlink.asFallback(), "mlx5_0");

      Counter counter = port.group(CounterGroup.HARDWARE).counter("out_of_buffer").get();
      assertThat(counter.reading().longValueExact()).isEqualTo(7);
      assertThat(counter.source()).isEqualTo("netlink");
      assertThat(port.groups().stream().map(CounterSet::group))
          .containsExactly(CounterGroup.HARDWARE);
      assertThat(port.traffic().txBytes().reason()).hasValue(Reading.Reason.NOT_EXPOSED);
      assertThat(port.traffic().rxBytes().reason()).hasValue(Reading.Reason.NOT_EXPOSED);
    }
  }

  @Test
  void anEfaPodHasByteCountsBecauseTheyAreHardwareCounters() {
    try (var fake = FakeHost.builder().device(DeviceProfile.EFA, "efa_0").containerView().build();
        var netlink = RdmaNetlink.open(fake.host())) {
      fake.port("efa_0", 1).setCounter("tx_bytes", 4096);
      assertThat(read(fake, netlink.asFallback(), "efa_0").traffic().txBytes().longValueExact())
          .isEqualTo(4096);
    }
  }

  @Test
  void netlinksCountersAreTheSameValuesAsSysfsGives() {
    try (var fake = FakeHost.of(HostPreset.ROCE_SERVER);
        var netlink = RdmaNetlink.open(fake.host())) {
      var snapshot = fake.host().counters();
      CounterSet sysfs = snapshot.port(new PortId("mlx5_0", 1)).get().group(CounterGroup.HARDWARE);
      CounterSet ours = netlink.hwCounters(snapshot.devices().get(0).identity(), 1);
      assertThat(ours.counters()).isNotEmpty();
      assertThat(
              ours.counters().stream().map(c -> Counter.of(c.info(), c.reading(), Counter.SYSFS)))
          .containsExactlyElementsIn(
              sysfs.counters().stream().filter(c -> !c.name().equals("lifespan")).toList());
    }
  }

  @Test
  void theFallbackOpensNoSocketWhereSysfsHasCountersButTheFullSourceAddsOptionalOnes() {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build();
        var netlink = RdmaNetlink.open(fake.host())) {
      var simulated =
          FakeConnections.on(fake).optionalCounter(fake.port("mlx5_0", 1), "cc_rx_ce_pkts", 9);

      assertThat(
              read(fake, netlink.asFallback(), "mlx5_0")
                  .reading(CounterGroup.HARDWARE, "cc_rx_ce_pkts")
                  .isAvailable())
          .isFalse();
      assertThat(simulated.openSockets()).isEqualTo(0);
      assertThat(
              read(fake, netlink, "mlx5_0")
                  .reading(CounterGroup.HARDWARE, "cc_rx_ce_pkts")
                  .longValueExact())
          .isEqualTo(9);
    }
  }

  @Test
  void withNoNetlinkTheCountersSayWhy() {
    NetlinkSource refusing =
        () -> {
          throw new IOException("EPERM (not permitted)");
        };
    try (var fake = FakeHost.of(HostPreset.POD);
        var netlink =
            RdmaNetlink.open(
                fake.host().toBuilder().source(NetlinkSource.class, refusing).build())) {
      assertThat(
              read(fake, netlink.asFallback(), "mlx5_0")
                  .reading(CounterGroup.HARDWARE, "out_of_buffer")
                  .toString())
          .isEqualTo(
              "not exposed here; RDMA netlink is unavailable: cannot open a socket: EPERM (not permitted)");
    }
  }
}
