package io.rdmamap.job;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.io.Resources;
import io.rdmamap.device.PortId;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeDevice;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.Fault;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
  private static final long TERA = 1_000_000_000_000L;

  @AutoClose
  private final FakeHost fake =
      FakeHost.builder().gpu(pci -> {}).gpu(pci -> {}).mlx5("mlx5_0").build();

  private final FakePort port =
      fake.port("mlx5_0", 1).transmit(11 * TERA / 10).advanceCounter("symbol_error", 5);
  private final Allocator allocator = Allocator.of(fake.host());
  private final Lease lease = allocator.acquire(1);

  private static long sent(Lease lease) {
    return lease.usage().traffic().txBytes().longValueExact();
  }

  @Test
  void countsFromItsStartToItsClose() {
    port.transmit(4000, 2).advanceCounter("symbol_error", 3).advanceCounter("port_xmit_wait", 9);
    fake.advance(Duration.ofMinutes(5));
    lease.close();
    port.transmit(4000);
    fake.advance(Duration.ofMinutes(5));

    Usage usage = lease.usage();
    assertThat(sent(lease)).isEqualTo(4000);
    assertThat(usage.traffic().txPackets().longValueExact()).isEqualTo(2);
    assertThat(usage.errors()).containsExactly("symbol_error", 3L);
    assertThat(usage.elapsed()).isEqualTo(Duration.ofMinutes(5));
    assertThat(usage.gaps()).isEmpty();
    assertThat(lease.usage(PortId.parse("mlx5_0/1"))).isEqualTo(usage);
  }

  @Test
  void aResetThatTheCounterOvertakesLosesNothingThatWasRead() {
    port.transmit(23 * TERA / 10).advanceCounter("symbol_error", 2);
    fake.advance(Duration.ofMinutes(1));
    port.resetCounters();
    fake.advance(Duration.ofMinutes(1));
    port.transmit(24 * TERA / 10).advanceCounter("symbol_error", 20);

    assertThat(sent(lease)).isEqualTo(47 * TERA / 10);
    assertThat(lease.usage().errors()).containsExactly("symbol_error", 22L);
    assertThat(lease.usage().gaps().toString()).contains("mlx5_0/1: its counters were reset");
  }

  @Test
  void clearingOnlyTheErrorsAddsNoTraffic() {
    port.transmit(400).setCounter("symbol_error", 1);

    assertThat(sent(lease)).isEqualTo(400);
    assertThat(lease.usage().errors()).containsExactly("symbol_error", 1L);
  }

  @Test
  void aWrapIsNoReset() {
    try (FakeHost broadcom = FakeHost.builder().device(DeviceProfile.BNXT_RE, "bnxt_re0").build()) {
      String narrow = "/sys/class/infiniband/bnxt_re0/ports/1/counters/port_rcv_errors";
      broadcom.file(narrow, "65520");
      Lease rails = Allocator.of(broadcom.host()).acquireRails(1);
      broadcom.file(narrow, "16");

      assertThat(rails.usage().errors()).containsExactly("port_rcv_errors", 32L);
      assertThat(rails.usage().gaps()).isEmpty();
    }
  }

  @Test
  void aCounterAtItsCeilingIsAGap() {
    port.setCounter("link_downed", 255).setCounter("port_xmit_wait", 0xffff_ffffL);
    assertThat(lease.usage().gaps())
        .containsExactly("mlx5_0/1: counters/link_downed is stuck at its ceiling");
  }

  @Test
  void aReadThatFailsIsAGapUntilALaterOneMakesUpForIt() {
    String file = "/sys/class/infiniband/mlx5_0/ports/1/counters/port_xmit_data";
    port.transmit(400);
    fake.advance(Duration.ofSeconds(10)).fail(file, Fault.IO_ERROR);
    port.transmit(400);
    assertThat(sent(lease)).isEqualTo(400);
    assertThat(lease.usage().isComplete()).isFalse();

    fake.heal(file);
    assertThat(sent(lease)).isEqualTo(800);
    assertThat(lease.usage().gaps()).isEmpty();
  }

  @Test
  void followsARenameAndOutlivesAReplug() {
    port.transmit(400);
    fake.device("mlx5_0").rename("rail0");
    assertThat(sent(lease)).isEqualTo(400);
    assertThat(lease.usage().gaps()).isEmpty();

    FakeDevice device = fake.device("rail0").unplug();
    assertThat(sent(lease)).isEqualTo(400);
    assertThat(lease.usage().gaps())
        .containsExactly("mlx5_0/1: it cannot be read now: it has gone");
    device.replug().port(1).transmit(40);
    assertThat(sent(lease)).isEqualTo(440);
    assertThat(lease.usage().gaps().toString()).contains("registered again");
  }

  @Test
  void bothLeasesOfOnePortAreToldEvenAfterOneHasEnded() {
    assertThat(lease.usage().sharedPorts()).isEmpty();
    Lease second = allocator.acquire(1);
    second.close();

    assertThat(lease.usage().sharedPorts()).isEqualTo(lease.ports());
    assertThat(second.usage().sharedPorts()).isEqualTo(lease.ports());
    assertThat(Allocator.of(fake.host()).restore(lease.save()).usage().sharedPorts())
        .isEqualTo(lease.ports());
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 3600})
  void aRestoredLeaseGoesOnCountingAndSaysIfItWasLongUnread(int seconds) {
    port.transmit(400).advanceCounter("symbol_error", 2);
    fake.advance(Duration.ofSeconds(10));
    String saved = lease.save();
    lease.close();
    port.transmit(40);
    fake.advance(Duration.ofSeconds(seconds));

    Lease again = Allocator.of(fake.host()).restore(saved);
    assertThat(sent(again)).isEqualTo(440);
    assertThat(again.usage().errors()).containsExactly("symbol_error", 2L);
    assertThat(again.usage().elapsed()).isEqualTo(Duration.ofSeconds(10 + seconds));
    assertThat(again.usage().isComplete()).isEqualTo(seconds == 5);
  }

  @Test
  void aLeaseOfTheFirstFormatStillOpens() throws IOException {
    String saved =
        Resources.toString(UsageTest.class.getResource("format-1.lease"), StandardCharsets.UTF_8);
    try (FakeHost laptop = FakeHost.builder().gpu(pci -> {}).rxe("rxe0", "eth0").build()) {
      laptop.port("rxe0", 1).transmit(8192, 10).advanceCounter("rcvd_seq_err", 2);
      Lease old = Allocator.of(laptop.host()).restore(saved);

      assertThat(old.share()).isEqualTo(Allocator.of(laptop.host()).acquire(1).share());
      assertThat(old.usage().traffic().txPackets().longValueExact()).isEqualTo(10);
      assertThat(old.usage().errors()).containsExactly("rcvd_seq_err", 2L);
    }
  }

  @Test
  void whatNoPortCountsHasNoNumber() {
    try (FakeHost pod = FakeHost.builder().mlx5("mlx5_0").containerView().build();
        Lease rails = Allocator.of(pod.host()).acquireRails(1)) {
      assertThat(rails.usage().traffic().txBytes().isAvailable()).isFalse();
      assertThat(rails.usage().gaps().toString()).contains("it shows no counters here");
    }
  }
}
