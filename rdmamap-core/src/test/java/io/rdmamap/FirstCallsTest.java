package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.Await.await;

import io.rdmamap.counter.Reading;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A deadline, and ports with their counters, each in one call. */
@Isolated
class FirstCallsTest {
  @AutoClose
  private final FakeHost fake = FakeHost.builder().mlx5("sick").mlx5Roce("well", "eth0").build();

  @Test
  void eachPortComesWithItsOwnCounters() {
    fake.port("well", 1)
        .setCounter("link_downed", 3)
        .setCounter("out_of_buffer", 5)
        .setCounter("cm_tx_retries/req", 7);
    fake.fail("/sys/class/infiniband/sick/ports/1/counters/link_downed", Fault.IO_ERROR);
    try (var unused = RdmaDevices.override(fake.host())) {
      List<PortReport> ports = RdmaDevices.portsWithCounters();
      PortReport well = ports.get(1);
      assertThat(well.id().toString()).isEqualTo("well/1");
      assertThat(well.netdevs()).containsExactly("eth0");
      assertThat(well.counters()).containsEntry("link_downed", Reading.of(3));
      assertThat(well.hwCounters()).containsEntry("out_of_buffer", Reading.of(5));
      assertThat(well.cmStatistics()).containsEntry("cm_tx_retries/req", Reading.of(7));
      assertThat(well.problems()).isEmpty();
      assertThat(ports.get(0).counters().get("link_downed").isAvailable()).isFalse();
      assertThat(ports.get(0).problems()).hasSize(1);
    }
  }

  @Test
  void aPortNeverGetsTheCountersOfADeviceThatTookItsName() {
    Inventory before = fake.host().inventory();
    fake.device("sick").unplug();
    fake.device("well").rename("sick");
    for (PortReport port : PortReport.of(before, fake.host().counters())) {
      assertThat(port.counters()).isEmpty();
      assertThat(port.problems()).hasSize(1);
    }
  }

  @Test
  @Tag("slow")
  void aHungDeviceStaysListedAndHoldsOneDaemonThreadHoweverOftenItIsAsked() {
    try (var unused = RdmaDevices.override(fake.host())) {
      List<RdmaDevice> sound = RdmaDevices.list(Duration.ofMinutes(1));
      fake.device("sick").hang();
      for (int seconds : new int[] {2, 2, 3, 2}) {
        List<RdmaDevice> devices = RdmaDevices.list(Duration.ofSeconds(seconds));
        assertThat(devices.get(0).ports().get(0).state()).isEqualTo(PortState.UNKNOWN);
        assertThat(devices.get(1)).isEqualTo(sound.get(1));
        assertThat(fake.stuckReads()).hasSize(1);
      }
      PortReport sick = fake.host().withDeadline(Duration.ofSeconds(2)).portsWithCounters().get(0);
      assertThat(sick.problems().stream().anyMatch(Problem::isHang)).isTrue();
      assertThat(fake.stuckReads()).hasSize(1);
      assertThat(
              Thread.getAllStackTraces().keySet().stream()
                  .filter(thread -> thread.getName().equals("rdmamap-read"))
                  .map(Thread::isDaemon)
                  .distinct())
          .containsExactly(true);

      fake.device("sick").release();
      assertThat(RdmaDevices.list(Duration.ofMinutes(1))).isEqualTo(sound);
      fake.assertNoOpenHandles();
    }
  }

  @Test
  void aReadThatMissedAShortLimitIsNoHangToWhoeverWaitsLonger() {
    fake.device("sick").hang();
    RdmaHost hasty = fake.host().withDeadline(Duration.ofMillis(50));
    await("a stuck read", () -> !hasty.inventory().isComplete() && !fake.stuckReads().isEmpty());
    fake.log().clear();
    var patient =
        CompletableFuture.supplyAsync(fake.host().withDeadline(Duration.ofMinutes(5))::inventory);
    await("the sound device to be read", () -> !fake.log().under("well").reads().isEmpty());
    fake.device("sick").release();
    assertThat(patient.join().problems()).isEmpty();
  }
}
