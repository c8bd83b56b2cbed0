package io.rdmamap.cli.internal.crosscheck;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares devices and ports with {@code ibstat}. */
final class IbstatCheck {
  private static final Pattern DEVICE = Pattern.compile("\\S[^']* '(.+)'");
  private static final Pattern PORT = Pattern.compile("\\s+Port (\\d{1,6}):");
  private static final Pattern FIELD = Pattern.compile("\\s+([^:]+):(.*)");

  private final Map<String, Map<String, String>> devices = new LinkedHashMap<>();
  private final Map<PortId, Map<String, String>> ports = new LinkedHashMap<>();

  private IbstatCheck(String printed) {
    String device = null;
    Map<String, String> fields = new HashMap<>();
    for (String line : printed.lines().toList()) {
      Matcher heading = DEVICE.matcher(line);
      Matcher port = PORT.matcher(line);
      Matcher field = FIELD.matcher(line);
      if (heading.matches()) {
        device = heading.group(1);
        fields = new HashMap<>();
        devices.put(device, fields);
      } else if (port.matches() && device != null) {
        fields = new HashMap<>();
        ports.put(new PortId(device, Integer.parseInt(port.group(1))), fields);
      } else if (field.matches()) {
        fields.put(field.group(1), field.group(2).strip());
      }
    }
  }

  static void run(RdmaHost host, Inventory inventory, Tools tools, Ledger ledger) {
    try {
      new IbstatCheck(tools.run("ibstat")).compare(host, inventory, ledger);
    } catch (Tools.NoAnswer e) {
      ledger.skip(Ledger.HOST, "ibstat " + e.getMessage());
    }
  }

  private void compare(RdmaHost host, Inventory inventory, Ledger ledger) {
    for (RdmaDevice device : inventory.devices()) {
      String name = device.name();
      Map<String, String> theirs = devices.get(name);
      if (theirs == null) {
        ledger.skip(name, "ibstat does not list it, as it lists no iWARP or EFA device");
        continue;
      }
      ledger.guid(name, "node GUID", device.nodeGuid(), theirs.get("Node GUID"));
      ledger.guid(
          name, "system image GUID", device.systemImageGuid(), theirs.get("System image GUID"));
      ledger.text(name, "firmware", device.firmwareVersion(), theirs.get("Firmware version"));
      ledger.text(name, "type", device.hcaType(), theirs.get("CA type"));
      device.ports().forEach(port -> compare(port, ledger));
    }
    ports.keySet().forEach(port -> CrossCheck.expectPort(host, inventory, port, "ibstat", ledger));
  }

  private void compare(RdmaPort port, Ledger ledger) {
    PortId id = port.id();
    Map<String, String> theirs = ports.get(id);
    if (theirs == null) {
      ledger.listedOnlyBy("rdmamap", id);
      return;
    }
    ledger.word(id, "state", port.state(), theirs.get("State"));
    ledger.word(id, "physical state", port.physicalState(), theirs.get("Physical state"));
    ledger.word(id, "link layer", port.linkLayer(), theirs.get("Link layer"));
    // ibstat drops most fractions, and prints 0 for a rate that it could not read.
    String rate = theirs.getOrDefault("Rate", "").replaceFirst("[. ].*", "");
    OptionalInt gigabits =
        port.rate().stream().mapToInt(ours -> (int) (ours.bitsPerSecond() / 1e9)).findAny();
    ledger.number(id, "whole Gb/s", gigabits, gigabits.isEmpty() && rate.equals("0") ? "" : rate);
    ledger.number(id, "LID", port.lid(), theirs.get("Base lid"));
    ledger.number(id, "LMC", port.lmc(), theirs.get("LMC"));
    ledger.number(id, "SM LID", port.smLid(), theirs.get("SM lid"));
    Optional<String> mask =
        port.capabilityMask().stream().mapToObj(bits -> String.format("0x%08x", bits)).findAny();
    ledger.text(id, "capability mask", mask, theirs.get("Capability mask"));
    if (port.linkLayer().equals(LinkLayer.INFINIBAND) && port.gid(0).isPresent()) {
      Optional<Guid> guid = port.gid(0).map(entry -> new Guid(entry.gid().interfaceId()));
      ledger.guid(id, "port GUID", guid, theirs.get("Port GUID"));
    }
  }
}
