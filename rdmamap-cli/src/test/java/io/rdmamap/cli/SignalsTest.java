package io.rdmamap.cli;

import static com.google.common.truth.Truth.assertThat;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.util.concurrent.Uninterruptibles;
import io.rdmamap.Deadline;
import io.rdmamap.internal.capture.AtomicFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a process that is stopped or ended in mid-work leaves. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
@Timeout(value = 1, unit = MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SignalsTest {
  /** Makes a read that needs a moment more once it is told to go on. */
  static final class Reading {
    public static void main(String[] args) {
      Deadline deadline = Deadline.of(Duration.ofSeconds(2), Executors.newCachedThreadPool());
      try {
        System.out.println(deadline.start("device", Reading::read).get());
      } finally {
        System.exit(0);
      }
    }

    private static String read() {
      System.out.println("busy");
      try {
        System.in.read();
      } catch (IOException e) {
        throw new AssertionError(e);
      }
      Uninterruptibles.sleepUninterruptibly(200, MILLISECONDS);
      return "answered";
    }
  }

  /** Has a write in progress while the command runs, which it does until it is ended. */
  static final class Writing {
    public static void main(String[] args) throws IOException {
      AtomicFile.write(
          Path.of(args[0]),
          out -> Main.main(new String[] {"watch", "--simulate", "laptop", "-i", "10ms"}));
    }
  }

  private static Process start(Class<?> main, String argument) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(
            java, "-cp", System.getProperty("java.class.path"), main.getName(), argument)
        .start();
  }

  private static void signal(String name, Process process) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isEqualTo(0);
  }

  @Test
  void timeInWhichTheProcessWasStoppedIsNotTheDevices() throws Exception {
    Process process = start(Reading.class, "");
    try (BufferedReader out = process.inputReader()) {
      assertThat(out.readLine()).isEqualTo("busy");
      signal("STOP", process);
      MILLISECONDS.sleep(3000);
      process.getOutputStream().close();
      signal("CONT", process);
      assertThat(out.readLine()).isEqualTo("answered");
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void aTerminatedWriteLeavesTheOldFileAndNoOther(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("rdma.prom"), "old");
    Process process = start(Writing.class, file.toString());
    try (BufferedReader out = process.inputReader()) {
      assertThat(out.readLine()).isNotNull();
      signal("TERM", process);
      assertThat(process.waitFor()).isEqualTo(143);
    } finally {
      process.destroyForcibly();
    }
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.toList()).containsExactly(file);
    }
    assertThat(Files.readString(file)).isEqualTo("old");
  }
}
