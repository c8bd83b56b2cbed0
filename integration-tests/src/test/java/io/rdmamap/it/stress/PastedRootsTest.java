package io.rdmamap.it.stress;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts as people really hand them over. */
@Tag("slow")
class PastedRootsTest {
  @TempDir Path folder;

  @BeforeEach
  void export() {
    try (FakeHost fake = FakeHost.builder().rxe("rxe0", "eth0").rxe("rxe1", "eth1").build()) {
      fake.exportTo(folder.resolve("host"));
    }
  }

  private Outcome list(String root) {
    return Outcome.ofRdmamap("list", "--root", folder.resolve(root).toString());
  }

  @Test
  void aCaptureComesThroughAPipe() throws Exception {
    String script =
        "(echo Welcome; $RDMAMAP capture --root host -) | gzip | $RDMAMAP list --root -";
    assertThat(Shell.run(folder, script).text()).isEqualTo(list("host").text());
  }

  @Test
  void aBareCopyOfTheClassIsARoot() throws Exception {
    Shell.run(
            folder,
            "mkdir -p copy/infiniband; cp -r host/sys/devices/virtual/infiniband/* copy/infiniband")
        .text();
    for (String root : List.of("copy", "copy/infiniband")) {
      RdmaHost host = RdmaHost.at(folder.resolve(root));
      assertThat(host.counters().ports())
          .isEqualTo(RdmaHost.at(folder.resolve("host")).counters().ports());
      assertThat(list(root).text()).containsMatch("(?s)rxe0/1 +ACTIVE.*rxe1/1 +ACTIVE");
      Capture.of(host).writeTo(folder.resolve("saved"));
      assertThat(list("saved").text()).isEqualTo(list(root).text());
    }
  }

  @Test
  void danglingLinksAreNamedAsTheCause() throws Exception {
    Shell.run(folder, "rm -r host/sys/devices").text();
    for (String root : List.of("host", "host/sys/class/infiniband")) {
      assertThat(list(root).out()).contains("cannot be read: dangling link to ../../devices");
      assertThat(list(root).out()).doesNotContain("modprobe");
    }
  }

  @Test
  void aNameThatIsNotUtf8IsAProblem() throws Exception {
    String script =
        "mv host/sys/class/infiniband/{rxe1,r$(printf '\\351')seau}; LC_ALL=C.UTF-8 $RDMAMAP list --root host --json";
    JsonNode list = Shell.run(folder, script).json();
    assertThat(list.at("/devices/0/name").asText()).isEqualTo("rxe0");
    assertThat(list.at("/problems/0/message").asText()).contains("not UTF-8");
    for (String options : List.of("--mask", "--link-layer Ethernet")) {
      Shell.run(folder, "LC_ALL=C.UTF-8 $RDMAMAP capture --root host saved " + options).text();
      RdmaHost replay = Capture.replay(folder.resolve("saved"));
      assertThat(replay.devices()).hasSize(1);
      assertThat(replay.inventory().problems().toString()).contains("left out of the capture");
    }
  }
}
