package io.rdmamap.it.health;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LinkHistoryTest extends Examination {
  private static final String BOOT_ID = "/proc/sys/kernel/random/boot_id";
  private static final String SUSPECT = "DEGRADED link-history ib";

  private LinkHistory history = LinkHistory.empty();

  private List<String> checkAt(int minute) {
    Evidence evidence = policy.build().gather(fake.host());
    LinkHistory next =
        history.after(evidence, Instant.ofEpochSecond(60L * minute), Duration.ofHours(1));
    history = RdmaJson.read(RdmaJson.write(next), LinkHistory.class);
    assertThat(history).isEqualTo(next);
    HealthReport report = policy.build().judge(evidence.with(LinkHistory.class, history));
    return reasons(report);
  }

  /** bnxt_re has no counter of falls, so only its netdev tells. */
  @ParameterizedTest
  @EnumSource(names = {"MLX5", "MLX5_BOND", "BNXT_RE", "RXE"})
  void aFlapBetweenChecksKeepsTheNodeSuspectForAWhile(DeviceProfile profile) {
    use(FakeHost.builder().device(profile, "ib"));
    fake.port("ib", 1).flap();
    assertThat(checkAt(0)).isEmpty();
    assertThat(checkAt(5)).isEmpty();
    fake.port("ib", 1).flap().flap();
    assertThat(checkAt(10)).containsExactly(SUSPECT);
    assertThat(history.links().get(0).flaps()).isEqualTo(2);
    assertThat(checkAt(70)).containsExactly(SUSPECT);
    assertThat(checkAt(71)).isEmpty();
  }

  @Test
  void aBondsMemberCountsThoughThePortStaysActive() {
    use(
        FakeHost.builder()
            .ethernet("m0", "ice")
            .ethernet("m1", "ice")
            .bond("bond0", "m0", "m1")
            .rxe("ib", "bond0"));
    checkAt(0);
    fake.file("/sys/class/net/m1/carrier_changes", "3\n");
    assertThat(checkAt(1)).containsExactly(SUSPECT);
  }

  @Test
  void aFallThatSpansACheckCountsOnce() {
    checkAt(0);
    fake.port("roce", 1).linkDown();
    checkAt(1);
    fake.port("roce", 1).linkUp();
    assertThat(checkAt(2)).containsExactly("DEGRADED link-history roce");
    assertThat(history.links().get(1).flaps()).isEqualTo(1);
  }

  @Test
  void aRebootAResetOrAFailedReadIsNoFlap() {
    fake.file(BOOT_ID, "one\n").port("ib", 1).flap();
    checkAt(0);
    fake.port("ib", 1).resetCounters();
    assertThat(checkAt(1)).isEmpty();
    fake.file(BOOT_ID, "two\n").port("ib", 1).flap();
    assertThat(checkAt(2)).isEmpty();
    fake.fail("/sys/class/infiniband/ib/ports/1/state", Fault.IO_ERROR);
    assertThat(checkAt(3)).doesNotContain(SUSPECT);
  }

  @Test
  void suspicionOutlastsAReboot() {
    fake.file(BOOT_ID, "one\n");
    checkAt(0);
    fake.port("ib", 1).flap();
    checkAt(1);
    fake.file(BOOT_ID, "two\n").port("ib", 1).resetCounters();
    assertThat(checkAt(2)).containsExactly(SUSPECT);
  }
}
