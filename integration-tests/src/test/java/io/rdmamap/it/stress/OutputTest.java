package io.rdmamap.it.stress;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import io.rdmamap.support.cli.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Standard output that is full, closed or a terminal. */
@Tag("slow")
class OutputTest {
  private static final String WATCH = "$RDMAMAP watch --simulate laptop --interval 10ms";
  private static final String LOST = "rdmamap: cannot write to standard output\n";
  private static final String CLEAR = "\033[H\033[2J";

  @TempDir Path folder;

  static Stream<String> calls() {
    return Stream.concat(
        Commands.all().stream().map(OutputTest::onAHost),
        Stream.of("--help", "--version", "list --help", "doctor --help"));
  }

  private static String onAHost(String call) {
    return switch (call) {
      case "fabric" -> "fabric nodes --simulate gpu-node";
      case "export" -> "export labels --simulate laptop";
      case "compare" -> "compare src/test/resources/capture/0.1.0/laptop.capture.gz";
      default -> call + " --simulate laptop";
    };
  }

  @ParameterizedTest
  @MethodSource("calls")
  void outputThatIsLostFailsTheCommand(String call) throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();
    StringWriter err = new StringWriter();

    int status = Commands.run(new PrintWriter(closed), new PrintWriter(err), call);

    assertThat(status).isEqualTo(call.startsWith("doctor") ? 3 : 1);
    assertThat(err.toString()).endsWith(LOST);
    assertThat(err.toString().indexOf(LOST)).isEqualTo(err.toString().lastIndexOf(LOST));
  }

  @Test
  void fullDiskEndsWatch() throws Exception {
    Outcome outcome = Shell.run(folder, WATCH + " >/dev/full");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).endsWith(LOST);
  }

  @Test
  void closedPipeEndsWatchQuietly() throws Exception {
    Outcome outcome = Shell.run(folder, WATCH + " | head -n 2");
    assertThat(outcome.text()).contains("rxe0");
    assertThat(outcome.text()).doesNotContain("\033");
    assertThat(outcome.err()).isEqualTo("Showing the simulated host laptop, not this machine.\n");
  }

  @Test
  void theVariableMayNameACapture() throws Exception {
    Outcome outcome =
        Shell.run(
            folder,
            "$RDMAMAP capture --simulate laptop c >/dev/null && RDMAMAP_ROOT=c $RDMAMAP list");
    assertThat(outcome.out()).contains("rxe0");
  }

  @Test
  void terminalIsRedrawnInColour() throws Exception {
    String screen = onTerminal("TERM=xterm");
    assertThat(Splitter.on(CLEAR).splitToList(screen)).hasSize(3);
    assertThat(screen).contains("\033[1m");
  }

  @Test
  void noColorKeepsTheRedrawing() throws Exception {
    String screen = onTerminal("TERM=xterm NO_COLOR=1");
    assertThat(screen).contains(CLEAR);
    assertThat(screen.replace(CLEAR, "")).doesNotContain("\033");
  }

  @Test
  void dumbTerminalGetsPlainLines() throws Exception {
    assertThat(onTerminal("TERM=dumb")).doesNotContain("\033");
  }

  private String onTerminal(String environment) throws Exception {
    assumeTrue(
        Shell.run(folder, "script -qec true /dev/null").status() == 0,
        "needs util-linux's script, and a pseudo-terminal");
    String script = environment + " script -qec \"" + WATCH + " --count 2\" /dev/null";
    String screen = Shell.run(folder, script).text();
    assertThat(screen).contains("rxe0");
    return screen;
  }
}
