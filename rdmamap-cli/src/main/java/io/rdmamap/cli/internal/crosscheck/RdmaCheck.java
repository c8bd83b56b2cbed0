package io.rdmamap.cli.internal.crosscheck;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares with iproute2's {@code rdma}, which asks the kernel over netlink, not through sysfs. */
record RdmaCheck(RdmaHost host, Inventory inventory, Tools tools, Ledger ledger) {
  private static final ImmutableSet<String> NOT_COUNTERS = ImmutableSet.of("ifindex", "port");

  static void run(RdmaHost host, Inventory inventory, Tools tools, Ledger ledger) {
    RdmaCheck check = new RdmaCheck(host, inventory, tools, ledger);
    check.ask("dev").ifPresent(check::devices);
    check.ask("link").ifPresent(check::links);
    check.counters();
  }

  private Optional<List<JsonNode>> ask(String object) {
    try {
      JsonNode answer = new ObjectMapper().readTree(tools.run("rdma", "-j", object, "show"));
      List<JsonNode> entries = new ArrayList<>();
      answer.forEach(entries::add);
      if (answer.isArray() && entries.stream().allMatch(e -> e.path("ifname").isTextual())) {
        return Optional.of(entries);
      }
      ledger.skip(Ledger.HOST, "rdma " + object + " printed JSON of an unknown shape");
    } catch (JsonProcessingException e) {
      ledger.skip(Ledger.HOST, "rdma " + object + " did not print JSON");
    } catch (Tools.NoAnswer e) {
      ledger.skip(Ledger.HOST, "rdma " + object + " " + e.getMessage());
    }
    return Optional.empty();
  }

  private void devices(List<JsonNode> entries) {
    Map<String, JsonNode> byName = new LinkedHashMap<>();
    entries.forEach(entry -> byName.put(entry.path("ifname").asText(), entry));
    for (RdmaDevice device : inventory.devices()) {
      String name = device.name();
      JsonNode theirs = byName.get(name);
      if (theirs == null) {
        ledger.listedOnlyBy("rdmamap", name);
        continue;
      }
      ledger.word(name, "node type", device.nodeType(), text(theirs, "node_type"));
      ledger.guid(name, "node GUID", device.nodeGuid(), text(theirs, "node_guid"));
      ledger.guid(
          name, "system image GUID", device.systemImageGuid(), text(theirs, "sys_image_guid"));
      ledger.text(name, "firmware", device.firmwareVersion(), text(theirs, "fw"));
    }
  }

  private void links(List<JsonNode> entries) {
    Map<PortId, JsonNode> byPort = byPort(entries);
    for (RdmaPort port : inventory.ports()) {
      PortId id = port.id();
      JsonNode theirs = byPort.get(id);
      if (theirs == null) {
        ledger.listedOnlyBy("rdmamap", id);
        continue;
      }
      ledger.word(id, "state", port.state(), text(theirs, "state"));
      ledger.word(id, "physical state", port.physicalState(), text(theirs, "physical_state"));
      ledger.number(id, "LID", port.lid(), text(theirs, "lid"));
      ledger.number(id, "SM LID", port.smLid(), text(theirs, "sm_lid"));
      String netdev = text(theirs, "netdev");
      if (netdev != null) {
        // Of a bond, the kernel names the member in use.
        boolean known =
            port.netdevs().contains(netdev) || host.physicalNetdevsOf(id).contains(netdev);
        ledger.text(
            id,
            "netdev",
            known ? Optional.of(netdev) : port.netdevs().stream().findFirst(),
            netdev);
      }
    }
    byPort.keySet().forEach(port -> CrossCheck.expectPort(host, inventory, port, "rdma", ledger));
  }

  private void counters() {
    CounterSelection selection = CounterSelection.groups(CounterGroup.HARDWARE);
    CounterSnapshot before = host.counters(selection);
    Map<PortId, JsonNode> byPort = byPort(ask("statistic").orElse(List.of()));
    List<CounterSnapshot> ours = List.of(before, host.counters(selection));
    byPort.keySet().removeIf(port -> inventory.port(port).isEmpty());
    byPort.forEach(
        (port, theirs) -> {
          for (Map.Entry<String, JsonNode> counter : theirs.properties()) {
            JsonNode value = counter.getValue();
            if (value.isIntegralNumber() && !NOT_COUNTERS.contains(counter.getKey())) {
              ledger.counter(
                  port, CounterGroup.HARDWARE, counter.getKey(), ours, value.bigIntegerValue());
            }
          }
        });
  }

  private static Map<PortId, JsonNode> byPort(List<JsonNode> entries) {
    Map<PortId, JsonNode> byPort = new LinkedHashMap<>();
    for (JsonNode entry : entries) {
      if (entry.path("port").isInt()) {
        byPort.put(new PortId(entry.path("ifname").asText(), entry.path("port").asInt()), entry);
      }
    }
    return byPort;
  }

  private static @Nullable String text(JsonNode entry, String key) {
    return entry.hasNonNull(key) ? entry.path(key).asText().strip() : null;
  }
}
