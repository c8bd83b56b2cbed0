package io.rdmamap.cli.internal.lane;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.cli.Outcome.ofRdmamap;
import static java.nio.charset.StandardCharsets.UTF_16;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.support.cli.Outcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LanesCommandTest {
  @TempDir Path folder;

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  @Test
  void aFileGivesExactNumbersAndNullForTheUnknown() throws IOException {
    String file =
        file(
            "s",
            "rx_prio3_bytes: 18446744073709551615\nrx_prio3_pause_transition: 348\nrx_global_pause: 9");
    JsonNode json = ofRdmamap("lanes", "--json", "--file", file).json();
    assertThat(json.get("lanes").size()).isEqualTo(1);
    JsonNode lane = json.at("/lanes/0");
    assertThat(lane.get("priority").asInt()).isEqualTo(3);
    assertThat(lane.get("rxBytes").toString()).isEqualTo("18446744073709551615");
    for (String key : new String[] {"netdev", "txBytes", "rxPauseFrames", "txPauseFrames"}) {
      assertThat(lane.get(key).isNull()).isTrue();
    }
    assertThat(json.at("/netdevs/0/globalPause/rxPauseFrames").asInt()).isEqualTo(9);
    assertThat(ofRdmamap("lanes", "-f", file, "--netdev", "eth2").out().replaceAll(" +", " "))
        .isEqualTo(
            """
            eth2
            PRIORITY DIR BYTES PACKETS PAUSES PAUSED us TRANSITIONS DISCARDS
            3 RX 18446744073709551615 - - - 348 -
            global RX - - 9 - - -
            """);
  }

  @Test
  void aDashIsStandardInput() throws IOException {
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream("rx_pfc_ena_frames_pri3: 7\r\n".getBytes(UTF_16)));
    try {
      assertThat(
              ofRdmamap("lanes", "--json", "--file", "-")
                  .json()
                  .at("/lanes/0/rxPauseFrames")
                  .asInt())
          .isEqualTo(7);
    } finally {
      System.setIn(original);
    }
  }

  @Test
  void twoFilesGiveRates() throws IOException {
    String before = file("a", "tx_prio3_bytes: 0\nrx_prio3_pause_duration: 0\nrx_prio3_pause: 9");
    String after =
        file("b", "tx_prio3_bytes: 250\nrx_prio3_pause_duration: 500000\nrx_prio3_pause: 1");
    assertThat(
            ofRdmamap("lanes", "--earlier", before, "-f", after, "-i", "2")
                .out()
                .replaceAll(" +", " "))
        .endsWith("3 RX - - - reset 25.0% -\n3 TX 1.0 kb/s 100.0% - - - -\n");
  }

  @Test
  void aSimulatedHostShowsItsRoceLaneOverAnInterval() throws IOException {
    JsonNode json =
        ofRdmamap("lanes", "--simulate", "roce-server", "-d", "mlx5_0", "-i", "10", "--json")
            .json();
    assertThat(json.get("lanes").size()).isEqualTo(8);
    assertThat(json.at("/lanes/3/netdev").asText()).isEqualTo("eth0");
    assertThat(json.at("/lanes/3/delta/rxBytes/perSecond").asDouble()).isEqualTo(62e9 / 8);
    assertThat(json.at("/lanes/3/delta/rxByteShare").asDouble()).isWithin(1e-9).of(62 / 62.4);
    assertThat(json.at("/lanes/0/delta/rxPauseFrames").isNull()).isTrue();
    assertThat(json.at("/ports/0/netdevs").toString()).isEqualTo("[\"eth0\"]");
  }

  @Test
  void aCaptureHasTheSameLanes() throws IOException {
    String capture = folder.resolve("host.capture").toString();
    assertThat(ofRdmamap("capture", "--simulate", "gpu-node", "--mask", capture).status())
        .isEqualTo(0);
    JsonNode simulated = ofRdmamap("lanes", "--simulate", "gpu-node", "--json", "--raw").json();
    assertThat(simulated.get("lanes").size()).isEqualTo(16);
    assertThat(ofRdmamap("lanes", "--root", capture, "--json", "--raw").json().equals(simulated))
        .isTrue();
  }

  @Test
  void rawNamesStayText() throws IOException {
    Outcome run = ofRdmamap("lanes", "--raw", "--file", file("s", "  a\u0007\u009bb: 1"));
    assertThat(run.out()).contains("No lanes: no per-priority counter");
    assertThat(run.out()).contains("a\\x07\\x9bb: 1");
  }

  @Test
  void failuresAndWrongCallsHaveTheirOwnStatus() throws IOException {
    assertFails(1, "no stats available", "lanes", "--file", file("s", "no stats available\n"));
    assertFails(1, "no such file", "lanes", "--file", folder.resolve("gone").toString());
    assertFails(
        1, "no interface named \"eth9\"", "lanes", "--simulate", "laptop", "--netdev", "eth9");
    assertFails(2, "needs --earlier", "lanes", "--file", "-", "--interval", "1");
    assertFails(2, "--earlier needs --file", "lanes", "--earlier", "x");
    assertFails(2, "only one of", "lanes", "--earlier", "-", "--file", "-", "-i", "1");
    assertThat(ofRdmamap("lanes", "--simulate", "laptop").status()).isEqualTo(0);
  }

  private static void assertFails(int status, String message, String... args) {
    Outcome run = ofRdmamap(args);
    assertThat(run.err()).contains(message);
    assertThat(run.status()).isEqualTo(status);
  }
}
