package io.rdmamap.testkit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Ticker;
import com.google.common.net.InetAddresses;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaPort;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveChangeTest {
  private final FakeHost fake =
      FakeHost.builder().mlx5("mlx5_0").mlx5Roce("mlx5_1", "eth0").vlan("eth0", 7).build();
  private final FakePort port = fake.port("mlx5_0", 1);

  @AfterEach
  void close() {
    fake.close();
  }

  private RdmaPort read(String device) {
    return fake.host().device(device).orElseThrow().ports().get(0);
  }

  private List<Integer> gidIndexes() {
    return read("mlx5_1").gids().stream().map(GidEntry::index).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "local_link_integrity_errors, 15",
    "link_downed, 255",
    "symbol_error, 65535",
    "port_xmit_wait, 4294967295",
    "out_of_buffer, 4294967295",
    "cm_rx_msgs/req, 9223372036854775807",
    "port_rcv_data, 18446744073709551615",
    "hw_counters/rx_icrc_encapsulated, 18446744073709551615",
  })
  void counterStopsAtItsWidth(String name, String maximum) {
    for (int i = 0; i < 3; i++) {
      port.advanceCounter(name, Long.MAX_VALUE);
    }
    assertThat(Long.toUnsignedString(port.counter(name))).isEqualTo(maximum);
  }

  @Test
  void mistakesAreNamed() {
    assertThat(
            assertThrows(IllegalArgumentException.class, () -> port.setCounter("link_downed", 256)))
        .hasMessageThat()
        .isEqualTo("link_downed of mlx5_0/1 holds at most 255");
    assertThat(assertThrows(IllegalArgumentException.class, () -> port.counter("tx_bytes")))
        .hasMessageThat()
        .contains("port_xmit_data");
    assertThat(assertThrows(IllegalArgumentException.class, () -> fake.port("mlx5_0", 2)))
        .hasMessageThat()
        .contains("[mlx5_0/1]");
    assertThrows(IllegalArgumentException.class, () -> fake.device("mlx5_0").rename("mlx5_1"));
    assertThrows(IllegalArgumentException.class, () -> fake.netdev("eth0").removeAddress("::9"));
    assertThrows(IllegalArgumentException.class, () -> fake.netdev("eth0").addAddress("localhost"));
    assertThrows(IllegalArgumentException.class, () -> fake.advance(Duration.ofNanos(-1)));
    fake.device("mlx5_0").unplug();
    assertThat(assertThrows(IllegalStateException.class, port::linkDown))
        .hasMessageThat()
        .isEqualTo("mlx5_0 is unplugged");
    fake.close();
    assertThat(assertThrows(IllegalStateException.class, fake::netdevs))
        .hasMessageThat()
        .contains("closed");
  }

  @Test
  void smallStepsAddUpExactly() {
    port.flow(1001, 0).counterRate("symbol_error", 3);
    for (int i = 0; i < 400; i++) {
      fake.advance(Duration.ofMillis(10));
    }
    assertThat(port.counter("port_rcv_data")).isEqualTo(1001);
    assertThat(port.counter("symbol_error")).isEqualTo(12);
    assertThat(fake.ticker().read()).isEqualTo(4_000_000_000L);
  }

  @Test
  void clockCanFollowAnother() {
    AtomicLong real = new AtomicLong(777);
    fake.follow(
        new Ticker() {
          @Override
          public long read() {
            return real.get();
          }
        });
    port.flow(4000, 0);
    CounterSnapshot before = fake.host().counters();
    real.addAndGet(3_000_000_000L);
    var delta = fake.host().counters().since(before).requirePort("mlx5_0", 1);
    assertThat(delta.traffic().rxBytes().perSecond()).hasValue(4000.0);
  }

  @Test
  void downLinkCountsOnceAndCarriesNothing() {
    port.flow(4000, 4000).linkDown().linkDown();
    fake.advance(Duration.ofSeconds(1));
    assertThat(read("mlx5_0").state()).isEqualTo(PortState.DOWN);
    assertThat(port.counter("port_rcv_data")).isEqualTo(0);
    assertThat(port.linkUp().flap().counter("link_downed")).isEqualTo(2);
    assertThat(read("mlx5_0").isActive()).isTrue();
    port.noSubnetManager();
    assertThat(read("mlx5_0").state()).isEqualTo(PortState.INIT);
  }

  @Test
  void samplerSeesAReset() {
    port.advanceCounter("symbol_error", 40);
    try (Sampler sampler = fake.host().sampler()) {
      CounterSnapshot before = sampler.sample();
      port.resetCounters();
      fake.advance(Duration.ofSeconds(1));
      var delta = sampler.sample().since(before).requirePort("mlx5_0", 1);
      assertThat(delta.change(CounterGroup.PORT, "symbol_error").kind())
          .isEqualTo(Change.Kind.RESET);
    }
  }

  @Test
  void removedAddressLeavesAHoleThatTheNextFills() {
    fake.netdev("eth0.7").addAddress("2001:db8::7");
    fake.netdev("eth0").removeAddress("192.0.2.2");
    assertThat(gidIndexes()).containsExactly(0, 1, 4, 5).inOrder();
    assertThat(read("mlx5_1").gid(5).orElseThrow().netdev()).hasValue("eth0.7");

    fake.netdev("eth0").addAddress("10.0.0.9");
    assertThat(read("mlx5_1").gid(3).orElseThrow().ipAddress())
        .hasValue(InetAddresses.forString("10.0.0.9"));
  }

  @Test
  void ipoibAddressesComeThroughTheSeamOnly() {
    fake.netdev("ib0").addAddress("10.1.0.3");
    assertThat(fake.host().source(InterfaceAddresses.class).orElseThrow().addressesOf("ib0"))
        .containsExactly(InetAddresses.forString("192.0.2.1"), InetAddresses.forString("10.1.0.3"));
    assertThat(read("mlx5_0").gids()).hasSize(1);
  }

  @Test
  void unplugRemovesEveryTraceAndReplugRestoresIt() {
    Inventory before = fake.host().inventory();
    fake.device("mlx5_0").unplug();
    assertThat(fake.host().deviceNames()).containsExactly("mlx5_1");
    assertThat(fake.host().netdev("ib0")).isEmpty();
    assertThat(fake.host().inventory().problems()).isEmpty();
    fake.device("mlx5_0").replug();
    assertThat(fake.host().inventory()).isEqualTo(before);
  }

  @Test
  void repluggedDeviceHasTheAddressesOfNow() {
    fake.device("mlx5_1").unplug();
    fake.netdev("eth0").addAddress("10.0.0.9").removeAddress("192.0.2.2");
    fake.device("mlx5_1").replug();
    assertThat(gidIndexes()).containsExactly(0, 1, 4, 5);
  }

  @Test
  void devicesCanSwapNames() {
    FakeDevice first = fake.device("mlx5_0").rename("spare");
    fake.device("mlx5_1").rename("mlx5_0");
    first.rename("mlx5_1");
    assertThat(read("mlx5_1").netdevs()).containsExactly("ib0");
    assertThat(fake.host().device("mlx5_1").orElseThrow().charDevices().get(0).name())
        .isEqualTo("uverbs0");
    assertThat(port.toString()).isEqualTo("mlx5_1/1");
  }

  @Test
  void bondedPortsKeepTheirOwnMembers() {
    try (FakeHost bonded =
        FakeHost.builder()
            .mlx5Roce("a", "eth0")
            .mlx5Roce("b", "eth1")
            .bond("bond9", "eth0", "eth1")
            .device(DeviceProfile.MLX5_BOND, "lag")
            .build()) {
      assertThat(bonded.port("b", 1).netdev()).hasValue(bonded.netdev("bond9"));
      assertThat(bonded.port("b", 1).physicalNetdevs()).containsExactly(bonded.netdev("eth1"));
      assertThat(bonded.port("lag", 1).physicalNetdevs().toString()).isEqualTo("[eth2, eth3]");
      assertThat(bonded.netdev("eth3").driver()).hasValue("mlx5_core");
    }
  }

  @Test
  void readerNeverSeesHalfAWrite() {
    CompletableFuture<?> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 5000; i++) {
                port.receive(4096);
              }
            });
    try (Sampler sampler = fake.host().sampler()) {
      long last = 0;
      for (boolean more = true; more; ) {
        more = !writer.isDone();
        long now = sampler.sample().requirePort("mlx5_0", 1).traffic().rxPackets().longValueExact();
        assertThat(now).isAtLeast(last);
        last = now;
      }
      assertThat(last).isEqualTo(5000);
    }
  }
}
