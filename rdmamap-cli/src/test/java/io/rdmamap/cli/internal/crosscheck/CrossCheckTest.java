package io.rdmamap.cli.internal.crosscheck;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.cli.internal.crosscheck.Comparison.Result;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrossCheckTest {
  private static final String PERFQUERY = "perfquery -C mlx5_0 -P 1";

  @TempDir Path folder;
  private final Map<String, String> printed = new HashMap<>();
  private final CrossCheck check = new CrossCheck(this::run);

  private String run(String... command) throws Tools.NoAnswer {
    String answer = printed.get(String.join(" ", command));
    if (answer == null) {
      throw new Tools.NoAnswer("is not installed");
    }
    return answer;
  }

  private String capture(RdmaHost host) {
    return Capture.builder(host).masked().section(check).take().text();
  }

  private List<String> those(Result result) {
    return check.comparisons().stream()
        .filter(one -> one.result() == result)
        .map(Comparison::toString)
        .map(line -> line.substring(line.indexOf(' ') + 1))
        .toList();
  }

  private RdmaHost recorded(String kernel) throws IOException {
    Path tools = Shared.path("rxe/" + kernel + "/tools");
    printed.put("ibstat", Files.readString(tools.resolve("ibstat.txt")));
    for (String object : List.of("dev", "link", "statistic")) {
      printed.put(
          "rdma -j " + object + " show",
          Files.readString(tools.resolve("rdma-" + object + ".json")));
    }
    return RdmaHost.at(Shared.unpack("rxe/" + kernel + "/sysfs.tar.gz", folder));
  }

  @ParameterizedTest
  @ValueSource(strings = {"linux-6.1", "linux-6.12"})
  void agreesWithWhatTheToolsPrintedOnARealKernel(String kernel) throws IOException {
    capture(recorded(kernel));

    assertThat(those(Result.DIFFERED)).isEmpty();
    assertThat(those(Result.AGREED))
        .containsAtLeast(
            "ibstat rxe10/1 state: Down",
            "rdma rxe0/1 netdev: veth0",
            "rdma rxe10/1 link_downed: 1");
    assertThat(those(Result.SKIPPED)).hasSize(3);
  }

  @Test
  void namesWhatDiffersAndShowsNoGuid() throws IOException {
    RdmaHost host = recorded("linux-6.12");
    printed.replaceAll(
        (command, text) ->
            text.replace("Node GUID: 0x5cf1fafffe939ff9", "Node GUID: 0x7777fafffe123456")
                .replace("Rate: 2.5", "Rate: 40")
                .replace("\"link_downed\":1", "\"link_downed\":2")
                .replace("veth1", "enx0002c9aabbcc"));

    String capture = capture(host);

    List<String> differed = those(Result.DIFFERED);
    assertThat(differed).hasSize(4);
    assertThat(differed.get(0)).startsWith("ibstat rxe0 node GUID: rdmamap has 0");
    assertThat(differed)
        .containsAtLeast(
            "ibstat rxe10/1 whole Gb/s: rdmamap has 2, ibstat has 40",
            "rdma rxe10/1 link_downed: rdmamap has 1, rdma has 2");
    assertThat(capture).contains(differed.get(0));
    assertThat(capture.replace(":", "")).doesNotContainMatch("5cf1fa|939ff9|7777fa|123456|aabbcc");
  }

  @Test
  void aPortThatWeMissDiffersUnlessItWasFilteredOut() throws IOException {
    RdmaHost host = recorded("linux-6.12");
    printed.computeIfPresent("rdma -j link show", (unused, text) -> text.replace("rxe10", "rxe9"));
    capture(host);
    assertThat(those(Result.DIFFERED))
        .containsExactly("rdma rxe10/1 only rdmamap lists it", "rdma rxe9/1 only rdma lists it");

    capture(host.narrow(DeviceFilter.only("rxe0")));
    assertThat(those(Result.DIFFERED)).isEmpty();
  }

  @Test
  void aCounterMayMoveWhileTheToolRuns() {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      fake.port("mlx5_0", 1).setCounter("port_xmit_data", 5_000_000_000L);
      printed.put(PERFQUERY, "SymbolErrorCounter:....3\nPortXmitData:....4294967295\n");
      printed.put(PERFQUERY + " -x", "PortXmitData:....5000000015\nSymbolErrorCounter:..70000\n");
      CrossCheck moving =
          new CrossCheck(
              command -> {
                if (command[0].equals("perfquery")) {
                  fake.port("mlx5_0", 1).advanceCounter("port_xmit_data", 10);
                }
                return run(command);
              });

      assertThat(Capture.builder(fake.host()).section(moving).take().text())
          .containsMatch(
              "DIFFERED perfquery mlx5_0/1 symbol_error: rdmamap has 0, perfquery has 3.*\n"
                  + ".*AGREED perfquery mlx5_0/1 port_xmit_data: 5000000015");
    }
  }

  @Test
  void missingToolsAndStrangeOutputAreSkippedAndNotQuoted() {
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      printed.put("rdma -j dev show", "secret");
      printed.put("rdma -j link show", "{\"secret\": 1}");
      printed.put(PERFQUERY, "secret");

      assertThat(capture(fake.host())).doesNotContain("secret");
      assertThat(check.comparisons()).hasSize(5);
      assertThat(those(Result.SKIPPED)).hasSize(5);
    }
  }

  @Test
  void theCommandComparesNoOtherHostWithThisKernelsTools() throws IOException {
    Path file = folder.resolve("host.capture");

    Outcome outcome = Outcome.ofRdmamap("cross-check", "--simulate", "laptop", file.toString());

    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.out()).contains("ibstat was not run, as this host is not the running");
    assertThat(Files.readString(file)).contains("host names are masked");
    assertThat(Outcome.ofRdmamap("list", "--root", file.toString()).text()).contains("rxe0");
  }
}
