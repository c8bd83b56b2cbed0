package io.rdmamap.cli.internal.fabric;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.support.cli.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class FabricCommandsTest {
  private static Outcome run(String words) {
    return Outcome.ofRdmamap((words + " --simulate gpu-node").split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "nodes --node node02, /nodes/7/description, node02 mlx5_7",
    "nodes --node 2, /nodes/0/ports/0/lid, 2",
    "counters --node leaf2, /ports/7/nodeGuid, 0002:c904:0000:0002",
    "counters --node leaf2, /ports/7/counters/symbol_error, 0",
    "counters --total --node leaf2, /totals/0/name, 0002:c904:0000:0002",
    "links, /links/0/b/description, leaf1",
    "links, /links/47/slow, false",
    "links --local, /links/2/a/device, mlx5_2",
    "links --local, /links/2/b/counters/link_downed, 0",
    "links --tiers, /hosts/3/tiers/1/1/description, spine2",
  })
  void json(String words, String pointer, String value) {
    JsonNode json = run("fabric " + words + " --json").json();

    assertThat(json.at(pointer).asText()).isEqualTo(value);
    assertThat(json.get("problems")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "fabric nodes | 0 | mlx5_0/1  spine2",
        "fabric links --faults | 0 | Links: 48, slow: 0.",
        "fabric links --local | 0 | mlx5_7/1 goes to port 1 of \"leaf8\"",
        "fabric links --slurm | 0 | SwitchName=leaf8 Nodes=node01,node02,node03,node04",
        "fabric errors | 0 | Nodes: 42. Ports with errors: 0.",
        "fabric errors -n 2 -i 1ms | 0 | Ports whose errors moved: 0.",
        "fabric nodes --node nobody | 1 | no node on the fabric has the description \"nobody\"",
        "fabric counters --node 0x0002c9030000ffff | 1 | has the GUID 0002:c903:0000:ffff",
        "fabric counters --node 0002:c903:ffff | 2 | expected a GUID",
        "fabric links --slurm --dot | 2 | only one of",
        "fabric links --dot --json | 2 | cannot go with",
        "fabric errors --max-in-flight 500 | 2 | from 1 to 128",
        "doctor --fabric -v | 0 | far-end",
      })
  void text(String words, int status, String expected) {
    Outcome outcome = run(words);

    assertThat(status == 0 ? outcome.out() : outcome.err()).contains(expected);
    assertThat(outcome.status()).isEqualTo(status);
  }

  @Test
  void aCaptureHasNoFabric(@TempDir Path folder) {
    String file = folder.resolve("host.capture").toString();
    run("capture " + file).text();

    Outcome outcome = Outcome.ofRdmamap("fabric", "nodes", "--root", file);

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("has no fabric to ask");
  }
}
