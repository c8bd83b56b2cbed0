package io.rdmamap.cli.internal.health;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.rdmamap.RdmaDevices;
import io.rdmamap.support.Rack;
import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadinessCommandTest {
  private static final String SETUP_RULES =
      "rail-.*|port-usable|adapter-.*|bond-members|pcie-link|gpu-direct|locked-memory|rdma-cgroup";

  @TempDir Path folder;

  private static Outcome doctor(String... args) {
    return Outcome.ofRdmamap(Lists.asList("doctor", args).toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          slow-uplink|-v|DEGRADED: .*0000:11:00.0 to 0000:10:01.0 runs at 16.0 GT/s
          failed-probe|-v|DEGRADED: .*0000:69:00.0
          no-uverbs|--expect-ports=mlx5_0/1,mlx5_1/1|FAILED: mlx5_1/1: .*no uverbs
          no-uverbs|-v|DEGRADED: mlx5_1/1: .*no uverbs
          bond-member-down|-v|DEGRADED: .* p1 of the bond
          """)
  void sharedCases(String name, String option, String firstLine) {
    Path root = Shared.unpack("cases/" + name + ".tar.gz", folder.resolve("root"));
    assertThat(doctor("--root=" + root, option).out()).containsMatch("\\A" + firstLine);

    String capture = folder.resolve("host.capture").toString();
    Outcome.ofRdmamap("capture", "--mask", "--root=" + root, capture).text();
    assertThat(doctor("--root=" + capture, option).out()).containsMatch("\\A" + firstLine);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"captures/sysfs", "captures/fleet", "rxe/linux-6.1", "rxe/linux-6.12"})
  void noPublishedTreeHasAFaultOfItsSetup(String group) throws IOException {
    List<String> archives;
    try (Stream<Path> files = Files.list(Shared.path(group))) {
      archives =
          files.map(f -> f.getFileName().toString()).filter(n -> n.endsWith(".tar.gz")).toList();
    }
    assertThat(archives).isNotEmpty();
    for (String archive : archives) {
      Path root = Shared.unpack(group + "/" + archive, folder.resolve(archive));
      for (JsonNode finding :
          Outcome.parse(doctor("--root=" + root, "--ready", "--json").out()).path("findings")) {
        if (!finding.path("severity").asText().equals("NOTE")) {
          assertWithMessage(archive).that(finding.path("rule").asText()).doesNotMatch(SETUP_RULES);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyPresetIsReady(HostPreset preset) {
    assertThat(doctor("--simulate=" + preset, "--ready", "--require=locked-memory").text())
        .startsWith("HEALTHY");
    assertThat(Outcome.ofRdmamap("settings", "--simulate=" + preset).text())
        .containsMatch("locked memory +unlimited");
  }

  @ParameterizedTest
  @CsvSource({
    "--expect-ports=2, 0",
    "--expect-rate=200 --severity=link-rate=degraded, 0",
    "--expect-rate=200 --severity=link-rate=degraded --require=link-flap, 3",
    "--expect-ports=3, 2",
    "--remember=1m, 3",
  })
  void aProbeNeverExitsWithOne(String options, int status) {
    assertThat(doctor(("--simulate=roce-server --probe " + options).split(" ")).status())
        .isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "dmesg: read kernel buffer failed: Operation not permitted, UNKNOWN",
    "Hint: You are currently not seeing messages from other users and the system., UNKNOWN",
    "BZh41AY&SY, UNKNOWN",
    "ops is not in the sudoers file.  This incident will be reported., UNKNOWN",
    "'No journal files were found.\nionic 0000:77:00.0: FW heartbeat stalled', UNKNOWN",
    "ionic 0000:77:00.0: FW heartbeat stalled, HEALTHY",
    "mlx5_core 0000:11:00.0: Detected insufficient power on the PCIe slot (27W)., DEGRADED: mlx5_0",
    "[    0.000000] Linux version 6.12.0, HEALTHY",
  })
  void kernelLog(String text, String verdict) throws IOException {
    Path log = Files.writeString(folder.resolve("log"), text + "\n");
    assertThat(doctor("--simulate=roce-server", "--kernel-log=" + log).out()).startsWith(verdict);
  }

  @Test
  void stateKeepsAFlapBetweenRuns() {
    String state = "--state=" + folder.resolve("state.json");
    try (var fake = FakeHost.builder().mlx5("mlx5_0").build();
        var unused = RdmaDevices.override(fake.host())) {
      assertThat(doctor(state).status()).isEqualTo(0);
      fake.port("mlx5_0", 1).flap();
      assertThat(doctor(state).out())
          .startsWith("DEGRADED: mlx5_0/1: the link has gone down 1 time");
      assertThat(doctor(state).status()).isEqualTo(1);
      assertThat(doctor().status()).isEqualTo(0);
      assertThat(doctor(state, "--remember=1ms").status()).isEqualTo(0);
    }
  }

  @Test
  void aStateThatCannotBeKeptIsUnknownAndAStrangeFileIsLeftAlone() throws IOException {
    Path other = Files.writeString(folder.resolve("other"), "{\"a\": 1}");
    for (Path file : List.of(other, folder, folder.resolve("absent/state"))) {
      Outcome outcome = doctor("--simulate=laptop", "--state=" + file);
      assertThat(outcome.status()).isEqualTo(3);
      assertThat(outcome.err()).contains(file.toString());
    }
    assertThat(Files.readString(other)).isEqualTo("{\"a\": 1}");
  }

  @Test
  void listGivesTheRdmaMtu() {
    JsonNode port =
        Outcome.ofRdmamap("list", "--simulate=laptop", "--json").json().findParent("mtu");
    assertThat(port.path("mtu").asInt()).isEqualTo(1024);
    assertThat(port.path("mtuDerived").asBoolean()).isTrue();
  }

  private String withFault(String driver, String address, String... options) throws IOException {
    String message = driver.equals("bnxt_en") ? "Firmware reset aborted" : "Fatal error 1 detected";
    Path log = Files.writeString(folder.resolve("log"), driver + " " + address + ": " + message);
    return doctor(Lists.asList("--kernel-log=" + log, options).toArray(String[]::new)).out();
  }

  @ParameterizedTest
  @CsvSource({
    "mlx5_3, --device=^mlx5_bond_0, DEGRADED",
    "mlx5_3, --link-layer=InfiniBand, DEGRADED",
    "mlx5_3, --link-layer=Ethernet, HEALTHY",
    "mlx5_3, --device=mlx5_0, HEALTHY",
    "mlx5_bond_0, --device=^mlx5_bond_0, HEALTHY",
  })
  void aDeadRailCountsUnlessTheFilterMayMeanIt(String dead, String filter, String verdict)
      throws IOException {
    try (var fake = FakeHost.of(HostPreset.GPU_NODE);
        var unused = RdmaDevices.override(fake.host())) {
      String at =
          fake.host().inventory().device(dead).orElseThrow().pciAddress().orElseThrow().toString();
      fake.settings().pciDriver(at, "mlx5_core");
      assertThat(doctor(filter).out()).startsWith(verdict);
      String out = withFault("mlx5_core", at, filter);
      assertThat(out).startsWith(verdict);
      assertThat(out)
          .containsMatch((verdict.equals("HEALTHY") ? "NOTE" : verdict) + " +adapter-log");
    }
  }

  @Test
  void anEthernetAdapterWithDeadFirmwareCountsIfItIsLikeTheRails() throws IOException {
    try (var fake = Rack.of(DeviceProfile.BNXT_RE, 3).build();
        var unused = RdmaDevices.override(fake.host())) {
      fake.settings().pciDriver(Rack.adapter(2), "bnxt_en");
      String skip = "--skip=adapter-missing";
      assertThat(doctor().out()).startsWith("DEGRADED: adapter-missing");
      assertThat(withFault("bnxt_en", Rack.adapter(2), skip)).startsWith("DEGRADED");
      assertThat(withFault("bnxt_en", Rack.adapter(2), skip, "--device=^r0"))
          .startsWith("DEGRADED");
      assertThat(withFault("bnxt_en", Rack.adapter(0), skip, "--device=^r0")).startsWith("HEALTHY");
      fake.file("/sys/bus/pci/devices/" + Rack.adapter(2) + "/subsystem_device", "0x9999\n");
      assertThat(withFault("bnxt_en", Rack.adapter(2))).startsWith("HEALTHY");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--device=^mlx5_bond_0", "--device=mlx5_0", "--link-layer=InfiniBand"})
  void bothFunctionsOfABondAreLeftOutWithIt(String filter) throws IOException {
    String out = withFault("mlx5_core", "0000:2d:00.1", "--simulate=gpu-node", filter);
    assertThat(out).startsWith("HEALTHY");
    assertThat(out).doesNotContain("adapter-missing");
  }

  @ParameterizedTest
  @CsvSource({
    "0000:2d:00.1, DEGRADED: mlx5_bond_0",
    "0000:2d:00.2, HEALTHY",
    "0000:2e:00.1, HEALTHY"
  })
  void aFaultOnABondsSecondFunctionIsTheBonds(String address, String verdict) throws IOException {
    assertThat(withFault("mlx5_core", address, "--simulate=gpu-node", "--device=mlx5_bond_0"))
        .startsWith(verdict);
  }

  @Test
  void aRunThatWasOvertakenDoesNotReplayItsLook() {
    String state = "--state=" + folder.resolve("state.json");
    InputStream stdin = System.in;
    try (var fake = FakeHost.builder().mlx5("mlx5_0").mlx5("mlx5_1").build();
        var unused = RdmaDevices.override(fake.host())) {
      fake.port("mlx5_0", 1).linkDown();
      doctor(state);
      // The log is read after the host, and while the run waits for it another starts and ends.
      System.setIn(
          new ByteArrayInputStream(new byte[0]) {
            @Override
            public synchronized int read(byte[] bytes, int from, int length) {
              fake.port("mlx5_0", 1).linkUp();
              assertThat(doctor(state).status()).isEqualTo(0);
              return -1;
            }
          });
      assertThat(doctor(state, "--kernel-log=-").out()).doesNotContain("link-history");
      assertThat(doctor(state).status()).isEqualTo(0);
      fake.port("mlx5_0", 1).linkDown();
      assertThat(doctor(state).out()).contains("gone down 1 time");
    } finally {
      System.setIn(stdin);
    }
  }
}
