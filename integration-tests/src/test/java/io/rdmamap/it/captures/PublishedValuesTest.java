package io.rdmamap.it.captures;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.it.support.ToolOutput;
import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The trees for which other programs' answers were published or recorded. */
@Tag("slow")
class PublishedValuesTest {
  /** node_exporter's metrics, less {@code node_infiniband_}, with our fact and its scale. */
  private static final Map<String, String> METRICS =
      ImmutableMap.<String, String>builder()
          .put("legacy_data_received_bytes_total", "counters_ext/port_rcv_data_64*4")
          .put("legacy_data_transmitted_bytes_total", "counters_ext/port_xmit_data_64*4")
          .put("legacy_multicast_packets_received_total", "counters_ext/port_multicast_rcv_packets")
          .put(
              "legacy_multicast_packets_transmitted_total",
              "counters_ext/port_multicast_xmit_packets")
          .put("legacy_packets_received_total", "counters_ext/port_rcv_packets_64")
          .put("legacy_packets_transmitted_total", "counters_ext/port_xmit_packets_64")
          .put("legacy_unicast_packets_received_total", "counters_ext/port_unicast_rcv_packets")
          .put("legacy_unicast_packets_transmitted_total", "counters_ext/port_unicast_xmit_packets")
          .put("link_downed_total", "counters/link_downed")
          .put("link_error_recovery_total", "counters/link_error_recovery")
          .put("multicast_packets_received_total", "counters/multicast_rcv_packets")
          .put("multicast_packets_transmitted_total", "counters/multicast_xmit_packets")
          .put("port_constraint_errors_received_total", "counters/port_rcv_constraint_errors")
          .put("port_constraint_errors_transmitted_total", "counters/port_xmit_constraint_errors")
          .put("port_data_received_bytes_total", "counters/port_rcv_data*4")
          .put("port_data_transmitted_bytes_total", "counters/port_xmit_data*4")
          .put("port_discards_received_total", "counters/port_rcv_discards")
          .put("port_discards_transmitted_total", "counters/port_xmit_discards")
          .put("port_errors_received_total", "counters/port_rcv_errors")
          .put("port_packets_received_total", "counters/port_rcv_packets")
          .put("port_packets_transmitted_total", "counters/port_xmit_packets")
          .put("port_transmit_wait_total", "counters/port_xmit_wait")
          .put("rate_bytes_per_second", "bitsPerSecond*0.125")
          .put("unicast_packets_received_total", "counters/unicast_rcv_packets")
          .put("unicast_packets_transmitted_total", "counters/unicast_xmit_packets")
          .build();

  @TempDir Path root;

  @Test
  void nodeExporter() throws IOException {
    RdmaHost host = RdmaHost.at(Trees.unpack("node-exporter", root));
    Map<String, String> facts = CommandFacts.of(root).asMap();
    Inventory inventory = host.inventory();
    String published = expected("node-exporter.prom");

    List<MatchResult> samples =
        all("(?m)^node_infiniband_(\\w+)\\{device=\"(\\w+)\",port=\"(\\d)\"} (\\S+)", published);
    for (MatchResult sample : samples) {
      PortId id = new PortId(sample.group(2), Integer.parseInt(sample.group(3)));
      assertWithMessage(sample.group())
          .that(ours(sample.group(1), inventory.port(id).orElseThrow(), facts))
          .isEqualToIgnoringScale(sample.group(4));
    }
    List<MatchResult> infos =
        all(
            "info\\{board_id=\"(.*)\",device=\"(.*)\",firmware_version=\"(.*)\",hca_type=\"(.*)\"",
            published);
    for (MatchResult info : infos) {
      RdmaDevice device = inventory.device(info.group(2)).orElseThrow();
      assertThat(device.boardId()).hasValue(info.group(1));
      assertThat(device.firmwareVersion()).hasValue(info.group(3));
      assertThat(device.hcaType()).hasValue(info.group(4));
    }
    assertThat(samples.size() + infos.size()).isEqualTo(all("(?m)^node_", published).size());
    assertThat(CommandFacts.json("counters", root).at("/ports/0/unavailable/link_downed").asText())
        .contains("no PMA");
  }

  private static BigDecimal ours(String metric, RdmaPort port, Map<String, String> facts) {
    if (metric.endsWith("state_id")) {
      return BigDecimal.valueOf(
          (metric.equals("state_id") ? port.state().code() : port.physicalState().code())
              .orElseThrow());
    }
    String[] scaled = (METRICS.get(metric) + "*1").split("\\*", -1);
    return new BigDecimal(facts.get(port.id().device() + "/" + port.number() + "/" + scaled[0]))
        .multiply(new BigDecimal(scaled[1]));
  }

  @Test
  void hwloc() throws IOException {
    RdmaHost host = RdmaHost.at(Trees.unpack("hwloc-mlx4-scif", root));
    Map<String, String> info =
        all("info name=\"(\\w+)\" value=\"(.*)\"", expected("hwloc-mlx4-scif.osdev.txt")).stream()
            .collect(Collectors.toMap(match -> match.group(1), match -> match.group(2)));

    RdmaDevice device = host.device("mlx4_0").orElseThrow();
    RdmaPort port = device.port(1).orElseThrow();
    assertThat(device.nodeGuid().map(Object::toString)).hasValue(info.get("NodeGUID"));
    assertThat(device.systemImageGuid().map(Object::toString)).hasValue(info.get("SysImageGUID"));
    assertThat(port.state().code()).hasValue(Integer.decode(info.get("Port1State")));
    assertThat(port.lid()).hasValue(Integer.decode(info.get("Port1LID")));
    assertThat(port.lmc()).hasValue(Integer.decode(info.get("Port1LMC")));
    assertThat(port.gids().stream().map(entry -> entry.gid().toString()).toList())
        .containsExactly(info.get("Port1GID0"));
    assertThat(host.netdev("ib0").orElseThrow().hardwareAddress()).hasValue(info.get("Address"));
    assertThat(host.portsOf("ib0"))
        .containsExactly(new PortId("mlx4_0", Integer.decode(info.get("Port"))));
    assertThat(device.driver()).hasValue("mlx4_core");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pcp-cm", "pcp-sparse"})
  void pcp(String tree) throws IOException {
    RdmaHost host = RdmaHost.at(Trees.unpack(tree, root));

    // A device's instance holds its board ID, and a port's the node description.
    for (MatchResult value :
        all("or \"(\\w+)(:\\d)?\"] value \"(.*)\"", expected(tree + ".pminfo.txt"))) {
      RdmaDevice device = host.device(value.group(1)).orElseThrow();
      assertThat(value.group(2) == null ? device.boardId() : device.description())
          .hasValue(value.group(3));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"linux-6.1", "linux-6.12"})
  void recordedTools(String kernel) throws IOException {
    RdmaHost host = RdmaHost.at(Trees.unpack(kernel, root));
    Path tools = Shared.path("rxe/" + kernel + "/tools");
    Inventory inventory = host.inventory();

    ToolOutput.checkRdma(inventory, json(tools, "rdma-dev"), json(tools, "rdma-link"));
    ToolOutput.checkDevinfo(inventory, Files.readString(tools.resolve("ibv_devinfo.txt")));
    ToolOutput.checkAddresses(inventory, json(tools, "ip-addr"));
    ToolOutput.checkStatistics(host.counters(), json(tools, "rdma-statistic"));
  }

  @ParameterizedTest
  @CsvSource({
    "gpud-h100, 0, excessive_buffer_overrun_errors",
    "gpud-h100, 1, excessive_buffer_overrun_errors link_downed",
    "mlx5-cx8-xdr, 0, port_xmit_wait",
    "node-exporter, 1, port_xmit_wait"
  })
  void onlyCountersAtTheirCeilingsAreSaturated(String tree, int port, String counters) {
    JsonNode ports = CommandFacts.json("counters", Trees.unpack(tree, root)).get("ports");

    assertThat(ports.get(port).get("saturated").valueStream().map(JsonNode::asText).toList())
        .containsExactlyElementsIn(counters.split(" ", -1));
  }

  private static JsonNode json(Path dir, String name) throws IOException {
    return Outcome.parse(Files.readString(dir.resolve(name + ".json")));
  }

  private static String expected(String file) throws IOException {
    return Files.readString(Shared.path("captures/expected/" + file));
  }

  private static List<MatchResult> all(String pattern, String text) {
    List<MatchResult> matches = Pattern.compile(pattern).matcher(text).results().toList();
    assertWithMessage("matches of %s", pattern).that(matches).isNotEmpty();
    return matches;
  }
}
