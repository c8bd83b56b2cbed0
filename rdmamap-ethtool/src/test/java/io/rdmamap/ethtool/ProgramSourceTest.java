package io.rdmamap.ethtool;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.counter.Reading;
import io.rdmamap.ethtool.EthtoolException.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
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
    return EthtoolSource.program(script(body), Duration.ofSeconds(30));
  }

  private List<String> calls() throws IOException {
    return Files.readAllLines(folder.resolve("calls"));
  }

  private static EthtoolException failure(EthtoolSource source, String netdev) {
    return assertThrows(EthtoolException.class, () -> source.statistics(netdev));
  }

  @Test
  void runsOnceWithNoShellInTheCLocale() throws IOException {
    var source = source("cat; echo warning >&2; echo '     rx_packets: 5'");
    assertThat(source.statistics("$(id);x").first("rx_packets")).isEqualTo(Reading.of(5));
    assertThat(calls()).containsExactly("C|2|-S|$(id);x");
  }

  @Test
  void anOddNameNeverReachesTheProgram() throws IOException {
    var source = source("echo 'a: 1'");
    for (String name : List.of("-h", "--reset", "*")) {
      assertThat(failure(source, name)).hasMessageThat().contains("for an option");
    }
    for (String name : List.of("a b", "", "eth0:1", "../x", "a\nb", "e".repeat(16))) {
      assertThat(failure(source, name).reason()).isEqualTo(Reason.NO_SUCH_INTERFACE);
    }
    assertThat(Files.exists(folder.resolve("calls"))).isFalse();
  }

  @Test
  void eachFailureHasItsOwnReason() throws IOException {
    var missing = EthtoolSource.program(folder.resolve("none"), Duration.ofSeconds(1));
    assertThat(failure(missing, "eth0").reason()).isEqualTo(Reason.SOURCE_MISSING);
    assertThat(
            failure(
                    source(
                        "echo 'Cannot get stats strings information: No such device' >&2; exit 96"),
                    "eth0")
                .reason())
        .isEqualTo(Reason.NO_SUCH_INTERFACE);
    assertThat(failure(source("echo 'no stats available' >&2; exit 94"), "eth0").reason())
        .isEqualTo(Reason.NO_STATISTICS);
    assertThat(failure(source("echo 'a: 1'; echo 'out of luck' >&2; exit 3"), "eth0"))
        .hasMessageThat()
        .isEqualTo("ethtool -S eth0 exited with status 3: \"out of luck\"");
  }

  @Test
  void outputLargerThanAPipeArrivesWhole() throws IOException {
    var source = source("seq 30000 >&2; seq 30000 | sed 's/^/     queue: /'");
    assertThat(source.statistics("eth0").entries()).hasSize(30_000);
  }

  @Test
  void endlessOutputIsCutOff() throws Exception {
    assertThat(failure(source("echo $$ >pids; exec yes 'a: 1'"), "eth0").reason())
        .isEqualTo(Reason.TOO_LARGE);
    assertAllEnd();
  }

  @Test
  void aTimeOutKillsTheProgramAndItsChildren() throws Exception {
    Path hanging = script("trap '' TERM; sleep 600 & echo $$ $! >pids; wait");
    assertThat(failure(EthtoolSource.program(hanging, Duration.ofSeconds(1)), "eth0").reason())
        .isEqualTo(Reason.TIMED_OUT);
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
    assertThat(source.statistics("eth0").first("rx_packets")).isEqualTo(Reading.of(10));
  }

  @Test
  void steadyZerosAreBelieved() throws IOException {
    assertThat(source("echo '  rx_packets: 0'").statistics("eth0").first("rx_packets"))
        .isEqualTo(Reading.of(0));
    assertThat(calls()).hasSize(ProgramSource.CONFIRMATIONS);
  }

  @Test
  void theSearchCoversTheSystemFoldersButNoRelativeOne() throws IOException {
    Path program = script("");
    String relative = Path.of("").toAbsolutePath().relativize(folder).toString();
    assertThat(ProgramSource.find("/nowhere:" + folder, List.of()).toString())
        .isEqualTo(program.toString());
    assertThat(ProgramSource.find(null, List.of(folder.toString())).toString())
        .isEqualTo(program.toString());
    var e = assertThrows(EthtoolException.class, () -> ProgramSource.find(relative, List.of()));
    assertThat(e.reason()).isEqualTo(Reason.SOURCE_MISSING);
  }
}
