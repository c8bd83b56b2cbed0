package io.rdmamap.cli.internal.host;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import io.rdmamap.RdmaDevices;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With --timeout, no command waits for dead firmware, and none keeps quiet about it. */
@Tag("slow")
@Isolated
@Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TimeoutOptionTest {
  @ParameterizedTest
  @CsvSource({
    "list, 0",
    "counters, 0",
    "watch -n 1 -i 10ms, 0",
    "endpoints, 0",
    "topology, 0",
    "settings, 0",
    "metrics, 0",
    "capture -, 0",
    "connections, 0",
    "queues, 0",
    "doctor, 2",
    "doctor --ready -i 10ms, 2",
  })
  void commandEndsAndSaysWhy(String command, int status) {
    try (FakeHost fake = FakeHost.builder().mlx5("sick").mlx5Roce("well", "eth0").build();
        var unused = RdmaDevices.override(fake.host())) {
      Outcome.ofRdmamap(command.split(" ")); // So that loading classes is not on the clock.
      fake.device("sick").hang();
      Outcome outcome = Outcome.ofRdmamap((command + " --timeout 1").split(" "));
      assertWithMessage(outcome.err()).that(outcome.status()).isEqualTo(status);
      assertThat(outcome.out() + outcome.err()).containsMatch("no answer within|not returned");
      assertThat(fake.stuckReads()).hasSize(1);
    }
  }
}
