package io.rdmamap.internal.deadline;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmamap.internal.call.DriverCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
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
      Round<Integer> round =
          new Timekeeper(Duration.ofSeconds(2), oneThread, new Object()).start(reads);
      assertThat(round.get("vf129")).isEqualTo(129);
    } finally {
      oneThread.shutdownNow();
    }
  }

  @Test
  void aLookUpGoesOnPastTheLimitWhileItsCallsAreAnsweredPromptly() {
    Timekeeper keeper =
        new Timekeeper(Duration.ofSeconds(1), task -> new Thread(task).start(), new Object());
    assertThat(keeper.lookUp("device", () -> ask("device", 300, 5))).isEqualTo(300);
    assertThrows(
        NoAnswerException.class, () -> keeper.lookUp("device", () -> ask("device", 300, 200)));
  }

  private static int ask(String place, int times, int millis) {
    int answers = 0;
    try {
      while (answers < times) {
        answers +=
            DriverCall.make(
                place,
                () -> {
                  sleepUninterruptibly(millis, MILLISECONDS);
                  return 1;
                });
      }
      return answers;
    } catch (IOException stuck) {
      return answers;
    }
  }

  /** Starts 20 reads, of which "busy" keeps a CPU for as long as it is told to. */
  private static Round<Integer> withOneBusyRead(Duration limit, BooleanSupplier busy) {
    Map<String, Supplier<Integer>> reads = new LinkedHashMap<>();
    reads.put(
        "busy",
        () -> {
          while (busy.getAsBoolean()) {
            Thread.onSpinWait();
          }
          return 1;
        });
    for (int i = 1; i < 20; i++) {
      reads.put("vf" + i, () -> 0);
    }
    return new Timekeeper(limit, task -> new Thread(task).start(), new Object()).start(reads);
  }

  @Test
  void readThatOnlyWantsACpuIsNotLate() {
    assumeTrue(Files.exists(Path.of("/proc/thread-self/stat")), "needs procfs");
    long end = System.nanoTime() + Duration.ofSeconds(2).toNanos();
    Round<Integer> round =
        withOneBusyRead(Duration.ofSeconds(1), () -> System.nanoTime() - end < 0);
    assertThat(round.get("busy")).isEqualTo(1);
  }

  @Test
  void readOfManyDevicesThatOnlyWantsACpuIsNotLateForACallerWhoComesAfterTheLimit() {
    assumeTrue(Files.exists(Path.of("/proc/thread-self/stat")), "needs procfs");
    long end = System.nanoTime() + Duration.ofMillis(1500).toNanos();
    Supplier<Integer> lanes =
        () -> {
          while (System.nanoTime() - end < 0) {
            Thread.onSpinWait();
          }
          return 1;
        };
    Timekeeper keeper =
        new Timekeeper(Duration.ofMillis(500), task -> new Thread(task).start(), new Object());
    Round<Integer> round = keeper.start(Map.of("lanes", lanes), 2);
    sleepUninterruptibly(1100, MILLISECONDS);
    assertThat(round.get("lanes")).isEqualTo(1);
  }

  @Test
  void readThatSpinsForEverIsGivenUp() {
    AtomicBoolean stuck = new AtomicBoolean(true);
    try {
      Round<Integer> round = withOneBusyRead(Duration.ofMillis(50), stuck::get);
      assertThrows(NoAnswerException.class, () -> round.get("busy"));
    } finally {
      stuck.set(false);
    }
  }
}
