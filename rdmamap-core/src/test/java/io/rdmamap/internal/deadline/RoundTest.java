package io.rdmamap.internal.deadline;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RoundTest {
  @Test
  void limitDoesNotPassWhileDevicesKeepAnswering() {
    Map<String, Supplier<Integer>> reads = new LinkedHashMap<>();
    for (int i = 0; i < 130; i++) {
      int value = i;
      reads.put(
          "vf" + i,
          () -> {
            sleepUninterruptibly(20, MILLISECONDS);
            return value;
          });
    }
    ExecutorService oneThread = Executors.newSingleThreadExecutor();
    try {
      Round<Integer> round = new Timekeeper(Duration.ofSeconds(2), oneThread).start(reads);
      assertThat(round.get("vf129")).isEqualTo(129);
    } finally {
      oneThread.shutdownNow();
    }
  }
}
