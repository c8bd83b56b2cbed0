package io.rdmamap.it.fabric;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.fabric.FabricGraph;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.fabric.FakeFabric;
import io.rdmamap.testkit.fabric.FakeNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real slurmctld and dot read our files, whatever other machines call themselves. */
@Tag("slow")
class SchedulerFilesTest {
  private static final List<String> AWKWARD =
      List.of(
          "x\nSwitchName=extra Nodes=host1",
          "a\" ]; extra -- other; \"",
          "ends in \\",
          "\\N &amp; <b>bold</b>",
          "host[1-9] Nodes=ALL # \u001b[2J",
          "knotén ß\u202e");

  @TempDir private Path folder;

  /** Leaves in a row, with no spine, each with one host and one adapter of its own description. */
  private static FabricGraph row(List<String> descriptions) {
    FakeFabric net = FakeFabric.create();
    try (FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build()) {
      var uplink = net.join(fake, "mlx5_0").port(1);
      int count = 0;
      for (String description : descriptions) {
        FakeNode leaf = net.addSwitch(description, 8);
        uplink.connect(leaf.port(1));
        net.addAdapter("host" + ++count + " mlx5_0", 1).port(1).connect(leaf.port(2));
        net.addAdapter(description, 1).port(1).connect(leaf.port(3));
        uplink = leaf.port(8);
      }
      return SmallFabric.graphOf(fake);
    }
  }

  private List<String> loadedBySlurm(FabricGraph graph) throws Exception {
    Programs.need("slurmctld", "scontrol", "ip");
    assumeTrue(
        Programs.run(folder, "unshare", "-n", "true").status() == 0,
        "needs root, to give slurmctld a network namespace");
    Files.writeString(folder.resolve("topology.conf"), graph.toSlurmTopology());
    return Programs.run(folder, Programs.script("show-topology"), String.join(",", graph.hosts()))
        .text()
        .lines()
        .map(line -> line.replace(" LinkSpeed=1", "").strip())
        .toList();
  }

  @Test
  void slurmLoadsAFatTree() throws Exception {
    try (FakeHost fake = SmallFabric.joinedTo(FakeFabric.fatTree(1000))) {
      List<String> switches = loadedBySlurm(SmallFabric.graphOf(fake));

      assertThat(switches).hasSize(48);
      assertThat(switches.get(1))
          .matches("SwitchName=leaf2 Level=0 Nodes=host(33,.*,host64|.33-64.)");
      assertThat(switches.get(47))
          .startsWith("SwitchName=spine16 Level=1 Nodes=host[1-1000],node01 Switches=leaf");
    }
  }

  @Test
  void noDescriptionBecomesALineOfSlurms() throws Exception {
    List<String> descriptions = new ArrayList<>(AWKWARD);
    descriptions.addAll(List.of("MF0;rack7:MQM8700/U1", "Same name, twice", "Same name, twice"));

    List<String> switches = loadedBySlurm(row(descriptions));

    assertThat(switches).hasSize(descriptions.size() + 1);
    assertThat(switches.get(4))
        .isEqualTo("SwitchName=switch-0x0002c90400000005 Level=0 Nodes=host5");
    assertThat(switches.get(6)).isEqualTo("SwitchName=rack7 Level=0 Nodes=host7");
    assertThat(switches.get(9)).startsWith("SwitchName=fabric-1 Level=1 Nodes=host[1-9],node01 ");
  }

  private JsonNode drawn(String text) throws Exception {
    Programs.need("dot");
    Files.writeString(folder.resolve("drawing.dot"), text);
    Outcome outcome = Programs.run(folder, "dot", "-Tjson", "drawing.dot");
    assertThat(outcome.err()).isEmpty();
    return outcome.json();
  }

  @Test
  void dotDrawsEachDescriptionAsText() throws Exception {
    FabricGraph graph = row(AWKWARD);

    JsonNode drawing = drawn(graph.toDot());

    assertThat(drawing.get("objects")).hasSize(graph.nodes().size());
    assertThat(drawing.get("edges")).hasSize(graph.links().size());
    assertThat(drawing.get("objects").findValuesAsText("text"))
        .containsAtLeastElementsIn(
            AWKWARD.stream().map(text -> text.replaceAll("\\p{C}", "\uFFFD")).toList());
  }

  @Test
  void dotDrawsTheHostsOwnTopology() throws Exception {
    JsonNode drawing =
        drawn(Outcome.ofRdmamap("topology", "--dot", "--simulate", "gpu-node").text());

    List<String> texts = drawing.get("objects").findValuesAsText("text");
    assertThat(texts).containsAtLeast("NUMA 0", "NUMA 1", "mlx5_7");
    assertThat(texts.stream().filter("GPU"::equals).count()).isEqualTo(8);
    // Two trees, one for each NUMA node.
    assertThat(drawing.get("edges")).hasSize(drawing.get("objects").size() - 2);
  }
}
