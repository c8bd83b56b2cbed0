package io.rdmamap.cli.internal.fleet;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_16;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.capture.Capture;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeFleet;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
  @TempDir static Path dir;

  @BeforeAll
  static void saveAFleet() throws IOException {
    FakeFleet fleet =
        FakeFleet.of(4, HostPreset.ROCE_SERVER)
            .except(4, host -> host.alter("mlx5_1", d -> d.firmwareVersion("22.1.1")));
    try (FakeHost a = fleet.build(1);
        FakeHost b = fleet.build(2);
        FakeHost c = fleet.build(3);
        FakeHost d = fleet.build(4)) {
      a.exportTo(dir.resolve("a"));
      Capture.of(b.host()).writeTo(dir.resolve("b.capture"));
      String json = RdmaJson.write(c.host().inventory());
      Files.writeString(dir.resolve("c.json"), "$ rdmamap list --json\n" + json + "\n$ ", UTF_16);
      Capture.of(d.host()).writeTo(dir.resolve("d.capture"));
    }
  }

  private static Outcome compare(String... words) {
    Stream<String> args = Arrays.stream(words).map(w -> w.startsWith("-") ? w : dir + "/" + w);
    return Outcome.ofRdmamap(Stream.concat(Stream.of("compare"), args).toArray(String[]::new));
  }

  @Test
  void takesARootACaptureAndAList() {
    JsonNode json = compare("a/", "b.capture", "c.json", "d.capture", "--json").json();
    assertThat(json.get("groups").toString())
        .isEqualTo("[{\"hosts\":[\"a\",\"b.capture\",\"c.json\"]},{\"hosts\":[\"d.capture\"]}]");
    assertThat(json.get("differences").toString())
        .matches(
            "\\[\\{\"host\":\"d.capture\",\"device\":\"mlx5_1\",\"port\":null,"
                + "\"property\":\"firmwareVersion\",\"value\":\"22.1.1\",\"usual\":\"22[.\\d]+\"}]");
  }

  @Test
  void aTimeLimitChangesNothingWhereAllAnswer() {
    assertThat(compare("a/", "d.capture", "--timeout=30").text())
        .isEqualTo(compare("a/", "d.capture").text());
    assertThat(compare("a/", "d.capture", "--timeout=soon").status()).isEqualTo(2);
  }

  @Test
  void printsGroupsAndCanIgnoreAProperty() {
    assertThat(compare("a", "b.capture", "d.capture").text())
        .containsMatch(
            "Group 1, 2 hosts: a, b.capture\n(?s).*d.capture +mlx5_1 +- +firmwareVersion +22.1.1");
    assertThat(compare("a", "d.capture", "--ignore=firmwareVersion").text())
        .contains("No host is odd.");
    assertThat(compare("a", "--ignore=firmware").err()).contains("no property is named");
  }

  @Test
  void aBadFileCostsOnlyItsHost() throws IOException {
    Files.writeString(dir.resolve("refused"), "ssh: connect to host e: Connection refused\n");
    Files.writeString(
        dir.resolve("doctor"), Outcome.ofRdmamap("doctor", "--simulate=laptop", "--json").out());
    Outcome outcome = compare("a", "refused", "gone", "doctor", "b.capture", "--json");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("refused is not the output of");
    JsonNode json = Outcome.parse(outcome.out());
    assertThat(json.get("groups").toString()).isEqualTo("[{\"hosts\":[\"a\",\"b.capture\"]}]");
    assertThat(json.get("failures").findValuesAsText("host"))
        .containsExactly("refused", "gone", "doctor");
  }

  @Test
  void filesOfOneNameAreToldApartByTheirPaths() throws IOException {
    Files.copy(
        dir.resolve("d.capture"), Files.createDirectory(dir.resolve("x")).resolve("b.capture"));
    assertThat(
            compare("b.capture", "x/b.capture", "--json").json().at("/differences/0/host").asText())
        .isEqualTo(dir + "/x/b.capture");
  }

  @Test
  void aFolderOfHostsStandsForEachOfThem() throws IOException {
    Path fleet = Files.createDirectory(dir.resolve("fleet"));
    assertThat(compare("fleet").status()).isEqualTo(1);
    Files.createSymbolicLink(fleet.resolve("n1"), dir.resolve("a"));
    Files.copy(dir.resolve("b.capture"), fleet.resolve("n2"));
    Files.copy(dir.resolve("d.capture"), fleet.resolve("n3"));
    Files.writeString(fleet.resolve(".gitignore"), "*.tmp\n");
    assertThat(compare("fleet", "--json").json().get("groups").toString())
        .isEqualTo("[{\"hosts\":[\"n1\",\"n2\"]},{\"hosts\":[\"n3\"]}]");
  }

  @Test
  void aListWithoutRolesIsNotOdd() throws IOException {
    JsonNode list = Outcome.ofRdmamap("list", "--simulate=gpu-node", "--json").json();
    Files.writeString(dir.resolve("new.json"), list.toString());
    list.findParents("role").forEach(port -> ((ObjectNode) port).remove("role"));
    Files.writeString(dir.resolve("old.json"), list.toString());
    assertThat(compare("new.json", "old.json").text()).contains("Group 1, 2 hosts");
  }

  @Test
  void doctorJudgesByAProfileOrByAnotherHost() throws IOException {
    String profile = Outcome.ofRdmamap("profile", "--root", dir + "/a").text();
    Files.writeString(dir.resolve("profile"), profile);
    for (String like : new String[] {dir + "/profile", dir + "/c.json"}) {
      assertThat(Outcome.ofRdmamap("doctor", "--root", dir + "/b.capture", "--like", like).status())
          .isEqualTo(0);
      Outcome odd = Outcome.ofRdmamap("doctor", "--root", dir + "/d.capture", "--like", like);
      assertThat(odd.status()).isEqualTo(1);
      assertThat(odd.out()).contains("firmwareVersion is 22.1.1, but the reference has");
    }
    assertThat(Outcome.ofRdmamap("doctor", "--simulate=laptop", "--like", dir + "/no").status())
        .isEqualTo(3);
  }
}
