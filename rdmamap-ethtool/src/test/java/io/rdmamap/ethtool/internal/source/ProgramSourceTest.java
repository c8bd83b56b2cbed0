package io.rdmamap.ethtool.internal.source;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.linux.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@Timeout(60)
class ProgramSourceTest {
  @TempDir Path folder;

  /** A stand-in for ethtool that runs in the test's folder, and logs its arguments in "calls". */
  private Path script(String body) throws IOException {
    Path file = folder.resolve("ethtool");
    Files.writeString(
        file, "#!/bin/sh\ncd \"${0%/*}\"\necho \"$LC_ALL|$#|$1|$2\" >>calls\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    return file;
  }

  private EthtoolSource source(String body) throws IOException {
    return new ProgramSource(script(body).getParent().toString(), Duration.ofSeconds(30));
  }

  private List<String> calls() throws IOException {
    return Files.readAllLines(folder.resolve("calls"));
  }

  private static RdmaException failure(EthtoolSource source, String netdev) {
    return assertThrows(RdmaException.class, () -> source.statistics(netdev));
  }

  @Test
  void runsOnceWithNoShellInTheCLocale() throws IOException {
    var source = source("cat; echo warning >&2; echo '     rx_packets: 5'");
    assertThat(source.statistics("$(id);x")).containsExactly(Map.entry("rx_packets", 5L));
    assertThat(calls()).containsExactly("C|2|-S|$(id);x");
  }

  @Test
  void anOddNameNeverReachesTheProgram() throws IOException {
    var source = source("echo 'a: 1'");
    for (String name : List.of("-h", "--reset", "*")) {
      assertThat(failure(source, name)).hasMessageThat().contains("for an option");
    }
    for (String name : List.of("a b", "", "eth0:1", "../x", "a\nb", "e".repeat(16))) {
      assertThat(failure(source, name).kind()).isEqualTo(Problem.Kind.VANISHED);
    }
    assertThat(Files.exists(folder.resolve("calls"))).isFalse();
  }

  @Test
  void eachFailureHasItsOwnReason() throws IOException {
    var missing = new ProgramSource(folder.toString(), Duration.ofSeconds(1));
    assertThat(failure(missing, "eth0").kind()).isEqualTo(Problem.Kind.UNSUPPORTED);
    assertThat(
            failure(
                    source(
                        "echo 'Cannot get stats strings information: No such device' >&2; exit 96"),
                    "eth0")
                .kind())
        .isEqualTo(Problem.Kind.VANISHED);
    assertThat(source("echo 'no stats available' >&2; exit 94").statistics("eth0")).isEmpty();
    assertThat(failure(source("echo 'a: 1'; echo 'out of luck' >&2; exit 3"), "eth0"))
        .hasMessageThat()
        .isEqualTo("ethtool -S eth0 exited with status 3: \"out of luck\"");
  }

  @Test
  void outputLargerThanAPipeArrivesWhole() throws IOException {
    var source = source("seq 30000 >&2; seq 30000 | sed 's/^/     queue: /'");
    assertThat(source.statistics("eth0")).hasSize(30_000);
  }

  @Test
  void endlessOutputIsCutOff() throws Exception {
    assertThat(failure(source("echo $$ >pids; exec yes 'a: 1'"), "eth0").kind())
        .isEqualTo(Problem.Kind.MALFORMED);
    assertAllEnd();
  }

  @Test
  void aTimeOutKillsTheProgramAndItsChildren() throws Exception {
    Path hanging = script("trap '' TERM; sleep 600 & echo $$ $! >pids; wait");
    assertThat(
            failure(
                    new ProgramSource(hanging.getParent().toString(), Duration.ofSeconds(1)),
                    "eth0")
                .kind())
        .isEqualTo(Problem.Kind.TIMED_OUT);
    assertAllEnd();
  }

  @Test
  void anInterruptEndsTheReadAndStaysSet() throws IOException {
    var source = source("exec sleep 600");
    Thread.currentThread().interrupt();
    var e = failure(source, "eth0");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(e).hasMessageThat().contains("interrupted");
    assertThat(ProcessHandle.current().children().toList()).isEmpty();
  }

  /** An orphan's zombie still counts as alive, but has no command. */
  private void assertAllEnd() throws Exception {
    for (String pid : Files.readString(folder.resolve("pids")).strip().split(" ", -1)) {
      var process = ProcessHandle.of(Long.parseLong(pid));
      for (int i = 0; i < 500 && process.flatMap(p -> p.info().command()).isPresent(); i++) {
        Thread.sleep(10);
      }
      assertThat(process.flatMap(p -> p.info().command())).isEmpty();
    }
  }

  @Test
  void answersThatARaceProducesAreNotBelievedAtOnce() throws IOException {
    var source =
        source(
            """
            case $(wc -l <calls) in
              1) echo '     rx_packets: 0' ;;
              2) echo 'no stats available' >&2; exit 94 ;;
              3) kill -KILL $$ ;;
              *) echo '     rx_packets: 10' ;;
            esac""");
    assertThat(source.statistics("eth0")).containsExactly(Map.entry("rx_packets", 10L));
  }

  @Test
  void steadyZerosAreBelieved() throws IOException {
    assertThat(source("echo '  rx_packets: 0'").statistics("eth0"))
        .containsExactly(Map.entry("rx_packets", 0L));
    assertThat(calls()).hasSize(ProgramSource.CONFIRMATIONS);
  }

  @Test
  void theSearchCoversTheSystemFoldersButNoRelativeOne() throws IOException {
    Path program = script("");
    String relative = Path.of("").toAbsolutePath().relativize(folder).toString();
    assertThat(Program.find("ethtool", "/nowhere:" + folder)).hasValue(program);
    assertThat(Program.searchPath()).endsWith(":" + Program.SYSTEM_PATH);
    assertThat(failure(new ProgramSource(relative, Duration.ofSeconds(1)), "eth0").kind())
        .isEqualTo(Problem.Kind.UNSUPPORTED);
  }
}
