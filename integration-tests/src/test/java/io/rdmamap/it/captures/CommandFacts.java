package io.rdmamap.it.captures;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmamap.support.cli.Outcome;
import java.nio.file.Path;
import java.util.List;

/** What {@code rdmamap list --json} and {@code rdmamap counters --json} say of a root. */
final class CommandFacts {
  private static final List<String> DEVICE_KEYS =
      List.of(
          "nodeType",
          "nodeGuid",
          "systemImageGuid",
          "description",
          "firmwareVersion",
          "boardId",
          "hcaType",
          "hardwareRevision",
          "pciAddress",
          "numaNode");
  private static final List<String> PORT_KEYS =
      List.of(
          "state",
          "physicalState",
          "linkLayer",
          "bitsPerSecond",
          "width",
          "speed",
          "lid",
          "smLid",
          "lmc",
          "capabilityMask");

  private CommandFacts() {}

  static JsonNode json(String command, Path root) {
    return Outcome.ofRdmamap(command, "--json", "--root", root.toString()).json();
  }

  static Facts of(Path root) {
    Facts all = new Facts();
    for (JsonNode device : json("list", root).required("devices")) {
      device(device, all.about(device.required("name").asText()));
    }
    JsonNode counters = json("counters", root);
    for (JsonNode device : counters.required("devices")) {
      Facts facts = all.about(device.required("device").asText());
      group("hw_counters", device.required("hwCounters"), facts);
    }
    for (JsonNode port : counters.required("ports")) {
      Facts facts = all.about(port.required("device").asText()).about(port.required("port"));
      group("counters", port.required("counters"), facts);
      group("counters_ext", port.required("countersExt"), facts);
      group("hw_counters", port.required("hwCounters"), facts);
      port.required("cm").forEachEntry((name, group) -> group(name, group, facts));
      port.required("traffic").forEachEntry(facts::put);
    }
    return all;
  }

  private static void device(JsonNode device, Facts facts) {
    DEVICE_KEYS.forEach(key -> facts.put(key, device.required(key)));
    for (String key : List.of("vendorId", "deviceId")) {
      String id = device.path("pci").path(key).textValue();
      facts.put(key, id == null ? null : Integer.decode(id));
    }
    for (JsonNode node : device.required("charDevices")) {
      facts.put(node.required("path").asText(), node.get("major") + ":" + node.get("minor"));
    }
    for (JsonNode port : device.required("ports")) {
      Facts portFacts = facts.about(port.required("number"));
      PORT_KEYS.forEach(key -> portFacts.put(key, port.required(key)));
      port.required("gids")
          .forEach(gid -> portFacts.put("gid " + gid.get("index"), gid.get("gid")));
      port.required("netdevs").forEach(netdev -> portFacts.about("netdev " + netdev.asText()));
    }
  }

  /** Writes numbers as JSON, so that one in quotes or with an exponent would differ. */
  private static void group(String folder, JsonNode values, Facts facts) {
    values.forEachEntry(
        (name, value) ->
            facts.put(folder + "/" + name, value.isNull() ? Facts.UNAVAILABLE : value.toString()));
  }
}
