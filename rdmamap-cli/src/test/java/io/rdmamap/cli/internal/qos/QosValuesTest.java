package io.rdmamap.cli.internal.qos;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ObjectArrays;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.netlink.qos.QosReader;
import io.rdmamap.qos.EtsClass;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.qos.FakeQos;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The settings, through the reader, captures, JSON and the command. */
class QosValuesTest {
  private final FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);
  private final FakeQos qos = FakeQos.on(fake);

  @TempDir Path folder;

  @AfterEach
  void close() {
    fake.close();
  }

  private static HostQos read(FakeHost host) {
    return QosReader.of(host.host()).read();
  }

  /** Gives every property a value on eth0, and makes eth1 fail. */
  private HostQos furnish() {
    List<EtsClass> classes =
        List.of(
            new EtsClass(
                0,
                ImmutableSortedSet.of(0, 1, 2),
                EtsClass.Algorithm.ETS,
                20,
                OptionalLong.empty()),
            new EtsClass(
                1,
                ImmutableSortedSet.of(3, 7),
                EtsClass.Algorithm.STRICT,
                0,
                OptionalLong.of(25_000_000_000L)));
    qos.change(
            "eth0",
            all ->
                all.dscpToPriority(Map.of(24, 3, 25, 3, 26, 3, 48, 6))
                    .defaultPriority(1)
                    .rocePriority(3)
                    .etsClasses(classes))
        .ecn("eth0", 0, 3)
        .forceTrafficClass(fake.port("mlx5_0", 1), 98)
        .fail("eth1", Problem.Kind.TIMED_OUT);
    fake.file("/sys/class/net/eth1/qos/trust", "pcp\n");
    return read(fake);
  }

  private Path capture() {
    Path file = folder.resolve("host.capture");
    Capture.builder(fake.host()).section(QosReader.captureSection()).take().writeTo(file);
    return file;
  }

  @Test
  void aNetdevThatFailsCostsOnlyItsDriversAnswer() {
    HostQos all = furnish();
    assertThat(getOnlyElement(all.problems()).kind()).isEqualTo(Problem.Kind.TIMED_OUT);
    assertThat(all.netdevs().get("eth1").settings()).containsExactly("trust", "PCP");
    NetdevQos eth0 = all.netdevs().get("eth0");
    assertThat(eth0.ecnReactPriorities().orElseThrow()).containsExactly(0, 3);
    assertThat(eth0.settings()).containsAtLeast("DSCP map", "24-26:3 48:6", "CNP DSCP", "48");
    assertThat(all.traffic().get(0).explanation())
        .isEqualTo(
            "the driver forces traffic class 98, so DSCP 24, so priority 3, which has PFC: lossless");
  }

  @Test
  void aPortThatCouldNotBeReadIsNotLeftOutInSilence() {
    fake.fail("/sys/class/infiniband/mlx5_1/ports", Fault.PERMISSION_DENIED);
    HostQos rest = read(fake);
    assertThat(rest.netdevs().keySet()).containsExactly("eth0");
    assertThat(getOnlyElement(rest.problems()).device()).hasValue("mlx5_1");
  }

  @Test
  void lanesMarksRocesPriorityAndHidesTheIdleOnesFromItsTextOnly() {
    String[] lanes = {"lanes", "--simulate", "roce-server", "--device", "mlx5_0"};
    for (String[] more : new String[][] {{}, {"--interval", "1"}}) {
      String[] args = ObjectArrays.concat(lanes, more, String.class);
      assertThat(priorityColumn(args)).containsExactly("0", "3 RoCE");
      assertThat(priorityColumn(ObjectArrays.concat(args, "--all"))).hasSize(8);
    }
    JsonNode json = Outcome.ofRdmamap(ObjectArrays.concat(lanes, "--json")).json();
    assertThat(json.get("lanes").valueStream().map(lane -> lane.get("roce").asBoolean()))
        .containsExactly(false, false, false, true, false, false, false, false)
        .inOrder();
    json = Outcome.ofRdmamap("lanes", "--simulate", "sriov-host", "--json").json();
    assertThat(json.at("/lanes/3/roce").isNull()).isTrue();
  }

  private static List<String> priorityColumn(String... args) {
    return Pattern.compile("(?m)^(\\d( RoCE)?) +RX")
        .matcher(Outcome.ofRdmamap(args).text())
        .results()
        .map(row -> row.group(1))
        .toList();
  }

  @Test
  void jsonAndCapturesCarryEverything() {
    HostQos all = furnish();
    assertThat(RdmaJson.read(RdmaJson.write(all), HostQos.class)).isEqualTo(all);
    Path file = capture();
    try (FakeHost replay = FakeHost.load(file)) {
      assertThat(read(replay)).isEqualTo(all);
    }
    String printed = Outcome.ofRdmamap("qos", "--json", "--root", file.toString()).text();
    assertThat(RdmaJson.read(printed, HostQos.class)).isEqualTo(all);
  }

  @Test
  void aCaptureWithNoSectionAndACopiedTreeInventNothing() throws IOException {
    Path file = folder.resolve("old.capture");
    Files.writeString(file, Capture.of(fake.host()).text().replace("[qos]", "[other]"));
    for (Path root : List.of(file, fake.exportTo(folder.resolve("tree")))) {
      JsonNode json = Outcome.ofRdmamap("qos", "--json", "--root", root.toString()).json();
      assertThat(json.at("/netdevs/0/pfcPriorities").isNull()).isTrue();
      assertThat(json.at("/netdevs/0/whyNoDcb").isTextual()).isTrue();
      assertThat(json.at("/traffic/0/dscp").asInt()).isEqualTo(26);
      assertThat(json.get("problems")).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"pfc 8", "pfc x", "priority 3 64", "priority", "trust both", "class 0", "failed"})
  void aDamagedLineIsRefusedByItsNumber(String line) throws IOException {
    Path file = capture();
    List<String> lines = new ArrayList<>(Files.readAllLines(file));
    int at = Iterables.indexOf(lines, each -> each.contains("pfc 3"));
    lines.set(at, lines.get(at).replace("pfc 3", line));
    Files.write(file, lines);
    assertThat(assertThrows(RdmaException.class, () -> FakeHost.load(file)))
        .hasMessageThat()
        .containsMatch("\\b" + (at + 1) + "\\b.*\\[qos]");
  }

  @Test
  void jsonOutOfRangeIsRefusedWithItsPlace() {
    String text = "{\"netdevs\":[{\"netdev\":\"eth0\",\"pfcPriorities\":[9]}]}";
    assertThat(assertThrows(RdmaException.class, () -> RdmaJson.read(text, HostQos.class)))
        .hasMessageThat()
        .contains("netdevs[0]: a priority is 0 to 7, not 9");
  }

  @Test
  void theCommandShowsEachPriorityAndFollowsTheTraffic() {
    furnish();
    String text = Outcome.ofRdmamap("qos", "--root", capture().toString()).out();
    assertThat(text).containsMatch("\n3 +on +on/on +1 +strict +25000 Mb/s +24-26\n");
    assertThat(text).containsMatch("\n1 +off +off/off +0 +ets 20% +others\n");
    assertThat(text).contains("No DCB settings: a simulated failure.");

    JsonNode json =
        Outcome.ofRdmamap("qos", "--simulate", "roce-server", "--traffic-class", "0", "--json")
            .json();
    assertThat(json.at("/netdevs/0/pfcPriorities").toString()).isEqualTo("[3]");
    assertThat(json.at("/netdevs/0/trust").asText()).isEqualTo("DSCP");
    assertThat(json.at("/netdevs/0/dscpToPriority/26").asInt()).isEqualTo(3);
    assertThat(json.at("/traffic/0/lossless").toString()).isEqualTo("false");
  }

  @Test
  void theCommandRefusesWhatItCannotAnswer() {
    assertThat(Outcome.ofRdmamap("qos", "--simulate", "pod", "--traffic-class", "256").status())
        .isEqualTo(2);
    Outcome missing = Outcome.ofRdmamap("qos", "--simulate", "pod", "--netdev", "eth9");
    assertThat(missing.status()).isEqualTo(1);
    assertThat(missing.out()).contains("there is no such netdev");
  }
}
