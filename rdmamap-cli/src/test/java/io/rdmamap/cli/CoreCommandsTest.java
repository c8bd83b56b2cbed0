package io.rdmamap.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaDevices;
import io.rdmamap.cli.internal.inventory.ListCommand;
import io.rdmamap.cli.internal.output.Destination;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.testkit.FakeDevice;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code list}, {@code counters} and {@code watch}, and what all commands share. */
class CoreCommandsTest {
  private static final String PORT = "sys/class/infiniband/mlx5_0/ports/1/";

  private final FakeHost fake = FakeHost.builder().mlx5("mlx5_0").rxe("rxe0", "eth0").build();
  private final RdmaDevices.Redirection redirection = RdmaDevices.override(fake.host());
  private StringWriter out;
  private StringWriter err;

  @AfterEach
  void close() {
    redirection.close();
    fake.assertNoOpenHandles();
    fake.close();
  }

  private int run(Destination destination, String line) {
    out = new StringWriter();
    err = new StringWriter();
    return Main.run(
        new Output(new PrintWriter(out), new PrintWriter(err), destination), line.split(" ", -1));
  }

  private String text(String line) {
    assertWithMessage(line).that(run(Destination.PIPE, line)).isEqualTo(0);
    return out.toString();
  }

  private JsonNode json(String line) throws IOException {
    return new ObjectMapper().readTree(text(line + " --json"));
  }

  @Test
  void unknownIsNullAndTheRestSurvives() throws IOException {
    fake.fail(PORT + "rate", Fault.INVALID_ARGUMENT).fail(PORT + "state", Fault.IO_ERROR);
    JsonNode list = json("list");
    assertThat(list.at("/devices/0/ports/0/bitsPerSecond").isNull()).isTrue();
    assertThat(list.at("/devices/0/ports/0/state").isNull()).isTrue();
    assertThat(list.at("/devices/1/ports/0/state").asText()).isEqualTo("ACTIVE");
    assertThat(list.at("/problems").findValuesAsText("path"))
        .containsExactly("/" + PORT + "rate", "/" + PORT + "state");
  }

  @Test
  void countersAreExactOrHaveAReason() throws IOException {
    fake.file(PORT + "counters/port_rcv_data", "18446744073709551614\n")
        .file(PORT + "counters/link_downed", "255\n")
        .file(PORT + "counters/symbol_error", "N/A (no PMA)\n")
        .fail(PORT + "cm_tx_msgs/req", Fault.IO_ERROR);
    JsonNode port = json("counters").at("/ports/0");
    assertThat(port.at("/counters/port_rcv_data").toString()).isEqualTo("18446744073709551614");
    assertThat(port.at("/traffic/rxBytes").toString()).isEqualTo("73786976294838206456");
    assertThat(port.at("/saturated").toString()).isEqualTo("[\"link_downed\"]");
    assertThat(port.at("/counters/symbol_error").isNull()).isTrue();
    assertThat(ImmutableList.copyOf(port.get("unavailable").fieldNames()))
        .containsExactly("symbol_error", "cm_tx_msgs/req");
  }

  @Test
  void selectionAndTotals() throws IOException {
    fake.port("mlx5_0", 1).receive(4000, 3);
    fake.port("rxe0", 1).receive(100, 4);
    JsonNode traffic = json("counters --traffic --total host").at("/totals/0/traffic");
    assertThat(traffic.at("/rxPackets/value").asLong()).isEqualTo(7);
    assertThat(traffic.at("/rxBytes/missing/0").asText()).isEqualTo("rxe0/1");
    assertThat(text("counters --traffic --total host"))
        .containsMatch("traffic/rxBytes +4000 +without rxe0/1");
    assertThat(text("counters -d mlx5_0:1 -c symbol_error -c symbol_eror").lines()).hasSize(2);
    assertThat(err.toString()).isEqualTo("warning: no counter matches symbol_eror\n");
  }

  @Test
  void listByNetdev() throws IOException {
    assertThat(json("list --netdev eth0").at("/devices").findValuesAsText("name"))
        .containsExactly("rxe0");
    assertThat(text("list --netdev lo")).contains("No RDMA port");
  }

  @Test
  void noDevicesIsSuccessWithAdvice() {
    fake.devices().forEach(FakeDevice::unplug);
    assertThat(text("list")).containsMatch("(?s)No RDMA devices.*rdma link add.*--simulate");
  }

  @ParameterizedTest
  @CsvSource({
    "list --root /no/such/root, 1, /no/such/root does not exist",
    "list --nonsense, 2, Unknown option",
    "lst, 2, Did you mean",
    "counters --device mlx5_0:2, 2, mlx5_0/1",
    "counters --total galaxy, 2, galaxy",
    "watch --interval 0, 2, expected a time",
    "watch --count 0, 2, at least 1"
  })
  void mistakesGetAMessageAndNoStackTrace(String line, int status, String message) {
    assertThat(run(Destination.PIPE, line)).isEqualTo(status);
    assertThat(out.toString()).isEmpty();
    assertThat(err.toString()).contains(message);
    assertThat(err.toString()).doesNotContain("Exception");
  }

  @Test
  void textFromTheHostStaysText() throws IOException {
    String hostile = "a\033[2J\"\\\nb" + Character.toString(0x202e) + Character.toString(0x9b);
    fake.file("sys/class/infiniband/mlx5_0/fw_ver", hostile);
    assertThat(text("list --long")).contains("a\\x1b[2J\"\\\\x0ab\\u202e\\x9b");
    assertThat(json("list").at("/devices/0/firmwareVersion").asText()).isEqualTo(hostile);
    assertThat(CharMatcher.ascii().matchesAllOf(out.toString())).isTrue();
  }

  @Test
  void onlyATerminalIsRedrawn() {
    assertThat(text("watch -n 3 -i 1ms").lines()).hasSize(1 + 3 * 2);
    assertThat(out.toString()).doesNotContain("\033");
    assertThat(run(Destination.TERMINAL, "watch -n 3 -i 1ms")).isEqualTo(0);
    assertThat(Splitter.on("\033[2J").splitToList(out.toString())).hasSize(4);
  }

  @Test
  void onlyTheCommandThatRunsIsModelled() {
    assertThat(Main.commandsFor("list", "--json")).containsExactly(ListCommand.class);
    assertThat(text("--help")).containsMatch("(?s)\n  list .*\n  doctor .*\n  capture ");
    assertThat(text("list --help")).startsWith("Usage: rdmamap list");
  }

  @Test
  void watchWritesJsonLines() throws IOException {
    List<String> lines = text("watch -n 2 -i 1ms --json --total device").lines().toList();
    assertThat(lines).hasSize(2);
    assertThat(new ObjectMapper().readTree(lines.get(1)).at("/totals/1/name").asText())
        .isEqualTo("rxe0");
  }

  @ParameterizedTest
  @CsvSource({"PIPE, 0", "FILE, 1"})
  void endlessWatchStopsWhenOutputIsLost(Destination destination, int status) {
    PrintWriter closed = new PrintWriter(new StringWriter());
    closed.close();
    assertThat(
            Main.run(
                new Output(closed, new PrintWriter(new StringWriter()), destination),
                "watch",
                "-i",
                "1ms"))
        .isEqualTo(status);
  }
}
