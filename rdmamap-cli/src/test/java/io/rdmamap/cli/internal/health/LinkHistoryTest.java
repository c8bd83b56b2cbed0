package io.rdmamap.cli.internal.health;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.json.StateFile;
import io.rdmamap.support.Examination;
import io.rdmamap.support.Rack;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinkHistoryTest extends Examination {
  private static final String BOOT_ID = "/proc/sys/kernel/random/boot_id";
  private static final String SUSPECT = "DEGRADED link-history ib";

  private LinkHistory history = LinkHistory.empty();

  private List<String> checkAt(int minute) {
    return checkAt(Instant.ofEpochSecond(60L * minute));
  }

  private List<String> checkAt(Instant time) {
    Evidence evidence = policy.build().gather(fake.host());
    LinkHistory next = history.after(evidence, time, Duration.ofHours(1));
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

  @ParameterizedTest
  @ValueSource(ints = {10, 60, 600})
  void aLimitHoldsOverItsWindowHoweverOftenOneLooks(int seconds) {
    use(FakeHost.builder().mlx5("ib"));
    for (int time = 0; time <= 600; time += seconds) {
      assertThat(checkAt(Instant.ofEpochSecond(time)))
          .containsExactlyElementsIn(
              time / 2 > 120 ? List.of("FAILED symbol-errors ib") : List.of());
      fake.port("ib", 1).advanceCounter("symbol_error", time < 600 ? seconds / 2 : 0);
    }
    assertThat(checkAt(59)).containsExactly("FAILED symbol-errors ib");
    assertThat(checkAt(71)).isEmpty();
    assertThat(history.links().get(0).rises()).isEmpty();
  }

  @Test
  void aSteadyRiseBelowTheLimitIsNoFaultAndTheHistoryStaysSmall() {
    use(FakeHost.builder().mlx5("ib"));
    for (int look = 0; look < 150; look++) {
      fake.port("ib", 1).advanceCounter("symbol_error", 1).advanceCounter("port_xmit_wait", 9);
      assertThat(checkAt(Instant.ofEpochSecond(31L * look))).isEmpty();
    }
    assertThat(history.links().get(0).rises().size()).isIn(Range.closed(20, 100));
  }

  @Test
  void aCardThatLosesOneOfTwoFunctionsIsAFault() {
    use(
        FakeHost.builder()
            .mlx5("ib")
            .mlx5Roce("a", "eth0")
            .device(DeviceProfile.MLX5_ROCE, "b", d -> d.sameAdapterAs("a")));
    assertThat(checkAt(0)).isEmpty();
    fake.device("b").unplug();
    assertThat(checkAt(1)).containsExactly("DEGRADED link-history b");
  }

  @Test
  void aHistoryFollowsAPortThroughRenames() {
    use(FakeHost.builder().mlx5("a").device(DeviceProfile.MLX5, "b", d -> d.sameAdapterAs("a")));
    fake.port("a", 1).setCounter("symbol_error", 500);
    assertThat(checkAt(0)).isEmpty();
    fake.device("a").rename("x");
    assertThat(checkAt(1)).isEmpty();
    fake.device("b").rename("a");
    fake.device("x").rename("b");
    assertThat(checkAt(2)).isEmpty();

    fake.port("b", 1).advanceCounter("symbol_error", 500).transmit(4096).linkDown();
    assertThat(checkAt(3)).contains("FAILED symbol-errors b");
  }

  @Test
  void aStateOfTheLastReleaseOpens() {
    use(FakeHost.builder().mlx5("ib"));
    history =
        RdmaJson.read(
            """
            {"bootId": null, "linkHistory": [{"device": "ib", "port": 1, "active": true,
              "counts": {"link/falls": 0, "link/slot/0000:11:00.0": 1},
              "flaps": 2, "lastFlap": "1970-01-01T00:00:00Z"}]}
            """,
            LinkHistory.class);
    fake.port("ib", 1).setCounter("symbol_error", 500).flap();
    assertThat(checkAt(1)).containsExactly(SUSPECT);
    assertThat(history.links().get(0).flaps()).isEqualTo(3);
  }

  @Test
  @Tag("slow")
  void runsAtOnceOnOneFileLoseNothing(@TempDir Path folder) throws Exception {
    use(Rack.of(DeviceProfile.MLX5, 4));
    String root = "--root=" + fake.mirrorTo(folder.resolve("root"));
    Path file = folder.resolve("state.json");
    for (int flaps = 0; flaps < 2; flaps++) {
      List<Process> runs = new ArrayList<>();
      for (String device : List.of("r0", "r1", "r2", "r3", "r3")) {
        runs.add(
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    "io.rdmamap.cli.Main",
                    "doctor",
                    root,
                    "--device=" + device,
                    "--state=" + file)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start());
      }
      for (Process run : runs) {
        assertThat(run.waitFor()).isEqualTo(flaps);
      }
      assertThat(Lists.transform(StateFile.read(file).links(), LinkHistory.Link::flaps))
          .isEqualTo(Collections.nCopies(4, (long) flaps));
      fake.devices().forEach(device -> device.port(1).flap());
    }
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

  @Test
  void anAdapterThatWentAndCameBackHasFlapped() {
    checkAt(0);
    fake.device("ib").unplug();
    assertThat(checkAt(1)).contains(SUSPECT);
    fake.device("ib").replug();
    assertThat(checkAt(2)).containsExactly(SUSPECT);
    checkAt(3);
    assertThat(history.links().get(0).flaps()).isEqualTo(1);
  }

  @Test
  void anAdapterThatStaysAwayIsAFaultUntilTheNextBoot() {
    fake.file(BOOT_ID, "one\n");
    checkAt(0);
    fake.device("ib").unplug();
    checkAt(1);
    assertThat(checkAt(600)).contains(SUSPECT);
    fake.file(BOOT_ID, "two\n");
    assertThat(checkAt(601)).doesNotContain(SUSPECT);
  }

  @Test
  void aRenamedAdapterHasNotGone() {
    checkAt(0);
    fake.device("ib").rename("other");
    assertThat(checkAt(1)).isEmpty();
  }

  @Test
  void whatWasHiddenOrComesAndGoesHasNotFlapped() {
    use(FakeHost.builder().mlx5("ib").device(DeviceProfile.MLX5_VF, "vf", d -> d.parent("ib")));
    checkAt(0);
    for (var filter :
        List.of(DeviceFilter.except("ib"), DeviceFilter.linkLayer(LinkLayer.ETHERNET))) {
      Evidence narrow = policy.build().gather(fake.host().narrow(filter));
      history = history.after(narrow, Instant.EPOCH, Duration.ofHours(1));
      assertThat(checkAt(0)).isEmpty();
    }
    fake.device("vf").unplug();
    assertThat(checkAt(1)).isEmpty();
    fake.device("vf").replug();
    checkAt(2);
    assertThat(history.links().stream().map(LinkHistory.Link::flaps)).containsExactly(0L, 0L);
  }

  @ParameterizedTest
  @CsvSource({"one, one, 2", "one, two, 0", ",, 0"})
  void fallsSinceAResetCountWithinOneBoot(String first, String second, long flaps) {
    if (first != null) {
      fake.file(BOOT_ID, first);
    }
    fake.port("ib", 1).setCounter("link_downed", 5);
    checkAt(0);
    if (second != null) {
      fake.file(BOOT_ID, second);
    }
    fake.port("ib", 1).setCounter("link_downed", 2);
    checkAt(1);
    assertThat(history.links().get(0).flaps()).isEqualTo(flaps);
  }

  @Test
  void theStartOfAnIntervalCountsOnlyForAPortThatIsNew() {
    Evidence start = policy.build().look(fake.host());
    fake.port("ib", 1).flap();
    for (int run = 0; run < 2; run++) {
      Evidence both = policy.build().look(fake.host()).since(start);
      history = history.after(both, Instant.EPOCH, Duration.ofHours(1));
      assertThat(history.links().get(0).flaps()).isEqualTo(1);
    }
  }
}
