package io.rdmamap.it.support;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks our answers against what the kernel's own tools printed, live or in a recording. */
public final class ToolOutput {
  private static final Pattern GID = Pattern.compile("GID\\[ *(\\d+)]:\\s+(\\S+), (.+)");

  private ToolOutput() {}

  /** Compares with {@code rdma -j -d dev} and {@code rdma -j -d link}. */
  public static void checkRdma(Inventory inventory, JsonNode devices, JsonNode links) {
    assertThat(inventory.devices().stream().map(RdmaDevice::name).toList())
        .containsExactlyElementsIn(devices.findValuesAsText("ifname"));
    for (JsonNode expected : devices) {
      RdmaDevice device = inventory.device(expected.get("ifname").asText()).orElseThrow();
      assertThat(device.nodeGuid().map(Object::toString))
          .hasValue(expected.get("node_guid").asText());
      assertThat(device.systemImageGuid().map(Object::toString))
          .hasValue(expected.get("sys_image_guid").asText());
      assertThat(word(device.nodeType().name())).isEqualTo(expected.get("node_type").asText());
    }
    assertThat(inventory.ports()).hasSize(links.size());
    for (JsonNode link : links) {
      RdmaPort port = inventory.port(portOf(link)).orElseThrow();
      assertThat(port.state().name()).isEqualTo(link.get("state").asText());
      assertThat(word(port.physicalState().name()))
          .isEqualTo(word(link.get("physical_state").asText()));
      assertThat(port.netdevs().get(0)).isEqualTo(link.get("netdev").asText());
    }
  }

  /** Compares with {@code ibv_devinfo -v}, for devices of one port. */
  public static void checkDevinfo(Inventory inventory, String devinfo) {
    List<String> blocks = Splitter.on("hca_id:").omitEmptyStrings().splitToList(devinfo);
    assertThat(inventory.devices()).hasSize(blocks.size());
    for (String block : blocks) {
      RdmaDevice device = inventory.device(field(block, "^\\s*(\\S+)")).orElseThrow();
      assertThat(device.nodeGuid().map(Object::toString))
          .hasValue(field(block, "node_guid:\\s+(\\S+)"));
      assertThat(device.ports()).hasSize(number(block, "phys_port_cnt:\\s+(\\d+)"));
      RdmaPort port = device.port(number(block, "\\sport:\\s+(\\d+)")).orElseThrow();
      assertThat(port.state().code()).hasValue(number(block, "\\sstate:.*\\((\\d+)"));
      assertThat(port.physicalState().code()).hasValue(number(block, "phys_state:.*\\((\\d+)"));
      assertThat(port.linkLayer().name()).isEqualTo(field(block, "link_layer:\\s+(\\S+)"));
      assertThat(port.lid()).hasValue(number(block, "port_lid:\\s+(\\S+)"));
      assertThat(port.smLid()).hasValue(number(block, "sm_lid:\\s+(\\S+)"));
      assertThat(port.lmc()).hasValue(number(block, "port_lmc:\\s+(\\S+)"));
      assertThat(port.capabilityMask()).hasValue(number(block, "port_cap_flags:\\s+(\\S+)"));
      int width = number(block, "active_width:\\s+(\\d+)X");
      double lane = Double.parseDouble(field(block, "active_speed:\\s+(\\S+) Gbps"));
      assertThat(port.rate().orElseThrow().width()).hasValue(width);
      assertThat(port.rate().orElseThrow().bitsPerSecond()).isEqualTo((long) (width * lane * 1e9));
      assertWithMessage("GIDs of %s", port.id())
          .that(port.gids().stream().map(ToolOutput::describe).toList())
          .isEqualTo(
              GID.matcher(block)
                  .results()
                  .map(
                      gid ->
                          List.of(
                              Integer.valueOf(gid.group(1)),
                              InetAddresses.forString(gid.group(2)),
                              gid.group(3)))
                  .toList());
    }
  }

  /** Checks that each address in {@code ip -j addr} of an RDMA netdev is a GID on that netdev. */
  public static void checkAddresses(Inventory inventory, JsonNode netdevs) {
    int checked = 0;
    for (JsonNode netdev : netdevs) {
      String name = netdev.get("ifname").asText();
      for (RdmaPort port : inventory.ports()) {
        if (port.netdevs().contains(name)) {
          for (String address : netdev.findValuesAsText("local")) {
            assertThat(
                    port.gids().stream()
                        .filter(gid -> gid.netdev().orElseThrow().equals(name))
                        .flatMap(gid -> gid.ipAddress().stream())
                        .toList())
                .contains(InetAddresses.forString(address));
            checked++;
          }
        }
      }
    }
    assertThat(checked).isGreaterThan(0);
  }

  /** Compares with {@code rdma -j statistic show}. */
  public static void checkStatistics(CounterSnapshot snapshot, JsonNode statistics) {
    assertThat(snapshot.ports()).hasSize(statistics.size());
    for (JsonNode expected : statistics) {
      Map<String, BigInteger> ours =
          snapshot
              .port(portOf(expected))
              .orElseThrow()
              .group(CounterGroup.HARDWARE)
              .counters()
              .stream()
              .filter(counter -> !counter.name().equals("lifespan"))
              .collect(toMap(Counter::name, counter -> counter.reading().value().orElseThrow()));
      assertThat(ours).containsExactlyEntriesIn(counters(expected));
    }
  }

  /** Returns the counters in one port's entry of {@code rdma -j statistic show}. */
  public static Map<String, BigInteger> counters(JsonNode port) {
    Map<String, BigInteger> counters = new HashMap<>();
    port.properties().forEach(e -> counters.put(e.getKey(), e.getValue().bigIntegerValue()));
    counters.keySet().removeAll(List.of("ifname", "ifindex", "port"));
    return counters;
  }

  private static List<Object> describe(GidEntry entry) {
    return List.of(
        entry.index(), InetAddresses.forString(entry.gid().toString()), entry.type().name());
  }

  private static PortId portOf(JsonNode entry) {
    return new PortId(entry.get("ifname").asText(), entry.get("port").asInt());
  }

  private static String word(String name) {
    return Ascii.toLowerCase(name).replace("_", "");
  }

  private static int number(String text, String pattern) {
    return Integer.decode(field(text, pattern));
  }

  private static String field(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertWithMessage("%s in %s", pattern, text).that(matcher.find()).isTrue();
    return matcher.group(1);
  }
}
