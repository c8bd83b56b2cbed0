package io.rdmamap.it.fabric;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import io.rdmamap.device.Guid;
import io.rdmamap.support.cli.Outcome;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command under ibsim and a real opensm, against rdma-core's own tools. */
@Tag("slow")
class SimulatedFabricTest {
  /** Each counter of sysfs that stands still, and perfquery's name for it. */
  private static final ImmutableMap<String, String> STILL =
      ImmutableMap.<String, String>builder()
          .put("symbol_error", "SymbolErrorCounter")
          .put("link_error_recovery", "LinkErrorRecoveryCounter")
          .put("link_downed", "LinkDownedCounter")
          .put("port_rcv_errors", "PortRcvErrors")
          .put("port_rcv_remote_physical_errors", "PortRcvRemotePhysicalErrors")
          .put("port_rcv_switch_relay_errors", "PortRcvSwitchRelayErrors")
          .put("port_xmit_discards", "PortXmitDiscards")
          .put("port_xmit_constraint_errors", "PortXmitConstraintErrors")
          .put("port_rcv_constraint_errors", "PortRcvConstraintErrors")
          .put("local_link_integrity_errors", "LocalLinkIntegrityErrors")
          .put("excessive_buffer_overrun_errors", "ExcessiveBufferOverrunErrors")
          .put("VL15_dropped", "VL15Dropped")
          .put("port_xmit_wait", "PortXmitWait")
          .put("unicast_xmit_packets", "PortUnicastXmitPkts")
          .put("unicast_rcv_packets", "PortUnicastRcvPkts")
          .put("multicast_xmit_packets", "PortMulticastXmitPkts")
          .put("multicast_rcv_packets", "PortMulticastRcvPkts")
          .build();

  /** Each query adds to these. */
  private static final ImmutableMap<String, String> MOVING =
      ImmutableMap.of(
          "port_xmit_data", "PortXmitData",
          "port_rcv_data", "PortRcvData",
          "port_xmit_packets", "PortXmitPkts",
          "port_rcv_packets", "PortRcvPkts");

  private static final String FUNCTIONS =
      """
      set -eu
      plain() { "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$CP" io.rdmamap.cli.Main "$@" --root "$IB_FABRIC/root"; }
      rdmamap() { plain "$@" --json; }
      # Both tools' view of the nodes and links, in files that begin with $1.
      survey() { saquery >$1.saquery; ibnetdiscover -p >$1.ibnetdiscover; rdmamap fabric nodes >$1.nodes; rdmamap fabric links >$1.links; }
      persist() { for _ in {1..100}; do "$@" 2>/dev/null >answer && cat answer && return; done; false; }
      # perfquery's view of a port. The extended counters come last, and so count.
      peek() { persist perfquery $1 $2; persist perfquery -x $1 $2; }
      pull() { ib-console "Unlink \\"$1\\"[1]"; for _ in {1..300}; do [[ $(saquery NR $2) ]] || return 0; sleep 0.1; done; false; }
      packets() { grep -c 'packet (attr' "$IB_FABRIC/ibsim.log" || true; }
      """;

  @TempDir private Path folder;

  private void simulate(String script, String... options) throws Exception {
    simulateUnder("", script, options);
  }

  private void simulateUnder(String opensm, String script, String... options) throws Exception {
    Programs.need("ibsim", "opensm", "saquery", "gcc");
    List<String> command = new ArrayList<>(List.of("env", "OPENSM_OPTIONS=" + opensm));
    command.add("JAVA=" + System.getProperty("java.home") + "/bin/java");
    command.add("CP=" + System.getProperty("java.class.path"));
    command.add(Programs.script("ib-fabric"));
    command.addAll(List.of(options));
    command.addAll(List.of("bash", "-c", FUNCTIONS + script));
    Programs.run(folder, command.toArray(String[]::new)).text();
  }

  private String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }

  private JsonNode json(String file, String key) throws IOException {
    return Outcome.parse(read(file)).get(key);
  }

  private List<MatchResult> find(String file, String regex) throws IOException {
    return Pattern.compile(regex).matcher(read(file)).results().toList();
  }

  private static String set(String node, int port, String field, long value) {
    String attribute = field.matches(".*(cast.*|Data|Pkts)") ? "Extended" : "";
    return "ib-console 'PerformanceSet \"%s\"[%d] PortCounters%s.%s=%d'\n"
        .formatted(node, port, attribute, field.replace("Multicast", "MultiCast"), value);
  }

  private void assertSurveysAgree(String name, int ports, int cables) throws IOException {
    Set<String> theirs = new TreeSet<>();
    for (MatchResult record :
        find(
            name + ".saquery",
            "(?s)lid\\.+(\\d+).*?node_guid\\.+(\\w+)\\s+port_guid\\.+(\\w+).*?port_num\\.+(\\d+)"
                + ".*?NodeDescription\\.+([^\n]*)")) {
      theirs.add(
          List.of(
                  record.group(1),
                  Guid.parse(record.group(2)),
                  Guid.parse(record.group(3)),
                  record.group(4),
                  record.group(5))
              .toString());
    }
    Set<String> ours = new TreeSet<>();
    Map<String, String> portGuids = new HashMap<>();
    for (JsonNode node : json(name + ".nodes", "nodes")) {
      String guid = node.get("nodeGuid").asText();
      for (JsonNode port : node.get("ports")) {
        String portGuid = port.get("portGuid").asText();
        portGuids.put(guid + "/" + port.get("number"), portGuid);
        ours.add(
            List.of(
                    port.get("lid"),
                    guid,
                    portGuid,
                    port.get("number"),
                    node.get("description").asText())
                .toString());
      }
    }
    assertThat(ours).hasSize(ports);
    assertThat(ours).isEqualTo(theirs);

    Set<Set<String>> theirLinks = new HashSet<>();
    for (MatchResult line :
        find(
            name + ".ibnetdiscover",
            "(\\d+) (0x\\w+) +(\\d+)x +(\\w+) - \\w+ +\\d+ +(\\d+) (0x\\w+)")) {
      theirLinks.add(
          Set.of(
              Guid.parse(line.group(2)) + "/" + line.group(1),
              Guid.parse(line.group(6)) + "/" + line.group(5),
              line.group(3) + line.group(4)));
    }
    List<Set<String>> ourLinks = new ArrayList<>();
    for (JsonNode link : json(name + ".links", "links")) {
      Set<String> facts = new HashSet<>(Set.of(link.get("width") + link.get("speed").asText()));
      for (JsonNode end : List.of(link.get("a"), link.get("b"))) {
        String guid = end.get("nodeGuid").asText();
        facts.add(
            portGuids.getOrDefault(guid + "/" + end.get("port"), guid) + "/" + end.get("port"));
      }
      ourLinks.add(facts);
    }
    assertThat(ourLinks).hasSize(cables);
    assertThat(new HashSet<>(ourLinks)).isEqualTo(theirLinks);
  }

  /** Each of our values lies between perfquery's from before and from after. */
  private void assertCountersAgree(JsonNode port, String before, String after) throws IOException {
    assertThat(port.get("counters")).hasSize(STILL.size() + MOVING.size());
    for (var name : Iterables.concat(STILL.entrySet(), MOVING.entrySet())) {
      assertWithMessage(name.getKey())
          .that(new BigInteger(port.get("counters").get(name.getKey()).asText()))
          .isIn(Range.closed(value(before, name.getValue()), value(after, name.getValue())));
    }
  }

  private BigInteger value(String file, String field) throws IOException {
    List<MatchResult> found = find(file, field + ":\\.+(\\d+)");
    return new BigInteger(found.get(found.size() - 1).group(1));
  }

  @Test
  void theSmallFabric() throws Exception {
    StringBuilder script = new StringBuilder();
    List<String> fields = STILL.values().asList();
    for (int i = 0; i < fields.size(); i++) {
      script.append(set("host3", 1, fields.get(i), 1 + (i + 5) % 14));
      script.append(set("sw2", 3, fields.get(i), 1 + i % 14));
    }
    MOVING
        .values()
        .forEach(
            field -> script.append(set("host3", 2, field, (long) field.hashCode() << 8 >>> 8)));
    simulate(
        script
            + """
            survey whole
            peek 31 1 >1.before; peek 32 2 >2.before; peek 2 3 >switch.before
            rdmamap fabric counters >all
            peek 31 1 >1.after; peek 32 2 >2.after; peek 2 3 >switch.after
            rdmamap fabric errors >errors
            pull host4 41
            survey pulled
            rdmamap fabric counters --node 0x0002c90300000040 --total >half
            ib-console 'Error "host3"[1] 30'
            peek 31 1 >lossy.before
            rdmamap fabric counters --node 0x0002c90300000030 >lossy
            peek 31 1 >lossy.after
            """);

    assertSurveysAgree("whole", 10, 10);
    JsonNode ports = json("all", "ports");
    assertCountersAgree(ports.get(4), "1.before", "1.after");
    assertCountersAgree(ports.get(5), "2.before", "2.after");
    assertCountersAgree(ports.get(18), "switch.before", "switch.after");
    JsonNode errors = json("errors", "ports");
    assertThat(errors).hasSize(2);
    errors
        .get(1)
        .get("counters")
        .properties()
        .forEach(
            each ->
                assertThat(each.getValue())
                    .isEqualTo(ports.get(18).get("counters").get(each.getKey())));

    assertSurveysAgree("pulled", 9, 9);
    assertThat(json("half", "ports").get(0).at("/counters/symbol_error").isNull()).isTrue();
    assertThat(json("half", "totals").toString()).contains("0002:c903:0000:0040/1");
    assertThat(json("pulled.links", "oddRails").findValuesAsText("host")).containsExactly("host4");

    assertCountersAgree(json("lossy", "ports").get(0), "lossy.before", "lossy.after");
    assertThat(value("lossy.after", "PortRcvErrors"))
        .isGreaterThan(value("1.after", "PortRcvErrors"));
  }

  private static final String VIEWS =
      """
      rdmamap fabric nodes >nodes; rdmamap fabric links >links; rdmamap fabric errors >errors
      echo old >topology.conf
      plain fabric links --slurm --output topology.conf 2>refusal || true
      """;

  @Test
  void aTenantsViewIsCalledPartial() throws Exception {
    simulateUnder(
        "-P " + Programs.script("partitions.conf"),
        set("host4", 1, "SymbolErrorCounter", 4)
            + set("host3", 1, "SymbolErrorCounter", 3)
            + VIEWS
            + """
            rdmamap fabric links --local >local
            export UMAD_SHIM_LOG=$PWD/sent
            echo 3 >"$IB_FABRIC/root/sys/class/infiniband/ibsim0/ports/1/sm_sl"
            rdmamap fabric errors >/dev/null
            """);

    assertThat(json("nodes", "nodes").findValuesAsText("description"))
        .containsExactly("host1 mlx5_0", "host2 mlx5_0", "host4 mlx5_0", "sw1", "sw2");
    for (String file : List.of("nodes", "links", "errors")) {
      assertThat(json(file, "problems").toString()).contains("the view may be partial");
    }
    assertThat(json("links", "oddRails")).isEmpty();
    assertThat(json("errors", "ports").findValuesAsText("symbol_error")).containsExactly("4");
    assertThat(read("refusal")).contains("not a full member of the default partition");
    assertThat(read("topology.conf")).isEqualTo("old\n");
    assertThat(json("local", "problems")).isEmpty();
    // ibsim enforces no keys, so the headers are looked at. Slot 0 has the tenant's key.
    assertThat(new HashSet<>(read("sent").lines().toList()))
        .containsExactly(
            "class 3 lid 11 slot 1 level 3",
            "class 4 lid 1 slot 1 level 0",
            "class 4 lid 2 slot 1 level 0",
            "class 4 lid 11 slot 1 level 0",
            "class 4 lid 12 slot 1 level 0",
            "class 4 lid 21 slot 0 level 0",
            "class 4 lid 22 slot 0 level 0",
            "class 4 lid 41 slot 0 level 0",
            "class 4 lid 42 slot 0 level 0");
  }

  @Test
  void theManagersHostSeesAllTenants() throws Exception {
    simulateUnder("-P " + Programs.script("partitions.conf"), VIEWS, "--host", "host1");

    assertThat(json("errors", "problems")).isEmpty();
    assertThat(read("topology.conf")).contains("SwitchName=sw1 Nodes=host1,host2,host3,host4");
  }

  @Test
  void linksThatOpensmShowsToNobodyAreMissed() throws Exception {
    Path file =
        Files.writeString(folder.resolve("limited"), "Default=0x7fff : ALL=limited, SELF=full ;\n");
    simulateUnder("-P " + file, VIEWS, "--host", "host1");

    assertThat(json("nodes", "nodes")).hasSize(6);
    assertThat(json("errors", "problems").toString()).contains("the view is partial");
    assertThat(read("refusal")).contains("the view is partial");
  }

  @Test
  void opensmTakesItsKeyAndIsStillFoundAfterAWrongOne() throws Exception {
    Path file =
        Files.writeString(folder.resolve("right"), "sm_key 0x1\nsa_key 0x0123456789abcdef\n");
    simulateUnder(
        "-F " + file,
        """
        rdmamap fabric nodes --sa-key-file right >nodes
        echo 0x77 >wrong
        rdmamap fabric nodes --sa-key-file wrong --node-timeout 1 2>refusal || true
        """);

    assertThat(json("nodes", "nodes")).hasSize(6);
    assertThat(read("refusal")).contains("is running, but ignores queries with this key");
  }

  @Test
  void theFatTree() throws Exception {
    // Each counter alone on a switch, since the sweep trusts a switch's sum to show any of them.
    StringBuilder script = new StringBuilder();
    List<String> errors = STILL.values().asList().subList(0, 12);
    errors.forEach(field -> script.append(set("leaf" + (errors.indexOf(field) + 2), 40, field, 3)));
    simulate(
        """
        survey whole
        ib-console 'Verbose 1'
        a=$(packets); rdmamap fabric errors >first
        b=$(packets); rdmamap fabric errors --count 1 --interval 1ms >later
        echo $((b - a)) $(($(packets) - b - (b - a))) >packets
        ib-console 'Verbose 0'
        """
            + script
            + set("host777", 1, "SymbolErrorCounter", 77777)
            + """
            pull host500 1500
            survey pulled
            ibqueryerrors >ibqueryerrors || true
            rdmamap fabric errors >errors
            ib-console 'Error "host777"[1] 30'
            peek 1777 1 >lossy.before
            rdmamap fabric counters --node host777 >lossy
            peek 1777 1 >lossy.after
            ib-console 'Error "leaf9"[0] 30' 'Error "spine3"[0] 30'
            rdmamap fabric errors >lossy.errors
            """,
        "--fat-tree",
        "1000");

    assertSurveysAgree("whole", 1048, 2024);
    assertSurveysAgree("pulled", 1047, 2023);
    assertCountersAgree(json("lossy", "ports").get(0), "lossy.before", "lossy.after");
    assertThat(json("lossy.errors", "problems")).isEmpty();
    assertThat(json("lossy.errors", "ports").findValuesAsText("nodeGuid"))
        .containsAtLeastElementsIn(json("errors", "ports").findValuesAsText("nodeGuid"));

    Set<String> ours = new TreeSet<>();
    for (JsonNode port : json("errors", "ports")) {
      for (var counter : port.get("counters").properties()) {
        if (counter.getValue().asInt() > 0) {
          ours.add(port.get("port") + " " + STILL.get(counter.getKey()) + " " + counter.getValue());
        }
      }
    }
    assertThat(ours).hasSize(13);
    assertThat(ours)
        .containsExactlyElementsIn(
            find("ibqueryerrors", "port (\\d+): \\[(\\w+) == (\\d+)").stream()
                .map(line -> line.group(1) + " " + line.group(2) + " " + line.group(3))
                .toList());

    // Every packet that the simulator carried, each piece of the administrator's tables included.
    List<MatchResult> packets = find("packets", "\\d+");
    assertThat(Integer.parseInt(packets.get(0).group())).isIn(Range.closed(1048, 2500));
    assertThat(Integer.parseInt(packets.get(1).group())).isIn(Range.closed(1048, 1300));
  }
}
