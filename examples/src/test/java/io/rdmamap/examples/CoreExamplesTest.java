package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ticker;
import io.rdmamap.health.Verdict;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.junit.WithFakeHost;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class CoreExamplesTest {
  private static String printedBy(Executable program) throws Throwable {
    PrintStream original = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      program.execute();
    } finally {
      System.setOut(original);
    }
    return printed.toString(UTF_8);
  }

  @Test
  @WithFakeHost(HostPreset.ROCE_SERVER)
  void theGuideShowsWhatShowPortsPrints() throws Throwable {
    Path guide = Path.of(System.getProperty("rdmamap.project"), "docs/list-and-count.md");
    String printed = printedBy(() -> ShowPorts.main(new String[0]));
    String shown = Files.readString(guide).split("```(text)?\n", -1)[2];
    assertThat(shown.lines().count()).isAtLeast(4);
    shown.lines().forEach(line -> assertThat(printed).contains(line.replace("...}", "")));
  }

  @Test
  void countersGiveANumberOrAReason() throws Throwable {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").rxe("rxe0", "eth0").build()) {
      fake.port("mlx5_0", 1).receive(4000).setCounter("link_downed", 255);
      assertThat(printedBy(() -> ReadCounters.once(fake.host())).lines())
          .containsExactly(
              "mlx5_0/1 bytes in: 4000, link down: 255 (saturated)",
              "rxe0/1 bytes in: not exposed here, link down: not exposed here");
    }
  }

  @Test
  void ratesAreOfWholeAdapters() throws Throwable {
    try (FakeHost fake = FakeHost.builder().device(DeviceProfile.MLX4, "mlx4_0").build()) {
      fake.follow(Ticker.systemTicker());
      assertThat(printedBy(() -> ReadCounters.rates(fake.host())).lines())
          .containsExactly("mlx4_0 0.0");
    }
  }

  @Test
  void aFlapBetweenJobsIsRemembered() {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      ReadyForAJob node = new ReadyForAJob();
      assertThat(node.check(fake.host()).verdict()).isEqualTo(Verdict.HEALTHY);
      fake.port("mlx5_0", 1).flap();
      assertThat(node.check(fake.host()).verdict()).isEqualTo(Verdict.DEGRADED);
    }
  }
}
