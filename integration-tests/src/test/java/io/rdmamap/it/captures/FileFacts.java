package io.rdmamap.it.captures;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The expected values of a clean tree, worked out from its files with none of the product. */
final class FileFacts {
  private static final Map<String, String> DEVICE_TEXT =
      Map.of(
          "nodeGuid", "node_guid",
          "systemImageGuid", "sys_image_guid",
          "description", "node_desc",
          "firmwareVersion", "fw_ver",
          "boardId", "board_id",
          "hcaType", "hca_type",
          "hardwareRevision", "hw_rev");
  private static final Map<String, String> PORT_NUMBERS =
      Map.of(
          "lid", "lid", "smLid", "sm_lid", "lmc", "lid_mask_count", "capabilityMask", "cap_mask");
  private static final Map<String, String> STATES = Map.of("1", "DOWN", "4", "ACTIVE");
  private static final Map<String, String> PHYSICAL_STATES =
      Map.of("3", "Disabled", "4", "PortConfigurationTraining", "5", "LinkUp");
  private static final Map<String, String> NODE_TYPES = Map.of("1", "CA", "4", "RNIC");
  private static final Pattern RATE = Pattern.compile("(\\S+) Gb/sec(?: \\((\\d+)X ?(\\w+)?\\))?");

  /** The files that hold each figure, best first. A {@code *} marks 4-byte words. */
  private static final Map<String, List<String>> TRAFFIC =
      Map.of(
          "rxBytes",
          List.of("*port_rcv_data_64", "*port_rcv_data", "rx_bytes", "ip4InOctets"),
          "txBytes",
          List.of("*port_xmit_data_64", "*port_xmit_data", "tx_bytes", "ip4OutOctets"),
          "rxPackets",
          List.of("port_rcv_packets_64", "port_rcv_packets", "rx_pkts", "ip4InPkts", "rcvd_pkts"),
          "txPackets",
          List.of(
              "port_xmit_packets_64", "port_xmit_packets", "tx_pkts", "ip4OutPkts", "sent_pkts"));

  private FileFacts() {}

  static Facts of(Path root) throws IOException {
    Facts facts = new Facts();
    for (Path device : list(root.resolve("sys/class/infiniband"))) {
      if (Files.isDirectory(device)) {
        device(root, device, facts.about(name(device)));
      }
    }
    return facts;
  }

  private static void device(Path root, Path device, Facts facts) throws IOException {
    DEVICE_TEXT.forEach((key, file) -> facts.put(key, text(device.resolve(file))));
    facts.put("nodeType", named(device.resolve("node_type"), NODE_TYPES));
    Path parent = device.resolve("device");
    if (Files.isSymbolicLink(parent)) {
      facts.put("pciAddress", name(Files.readSymbolicLink(parent)));
      facts.put("vendorId", text(parent.resolve("vendor")).map(Integer::decode));
      facts.put("deviceId", text(parent.resolve("device")).map(Integer::decode));
      facts.put("numaNode", text(parent.resolve("numa_node")).filter(node -> !node.equals("-1")));
    } else {
      String above = name(device.toRealPath().resolve("../..").normalize());
      facts.put("pciAddress", Optional.of(above).filter(name -> name.matches("....:..:..[.].")));
    }
    for (Path holder : List.of(parent, root.resolve("sys/class"))) {
      for (String kind : List.of("infiniband_verbs", "infiniband_mad")) {
        for (Path node : list(holder.resolve(kind))) {
          if (text(node.resolve("ibdev")).equals(Optional.of(name(device)))) {
            facts.put("/dev/infiniband/" + name(node), text(node.resolve("dev")));
          }
        }
      }
    }
    counters(device.resolve("hw_counters"), facts);
    for (Path port : list(device.resolve("ports"))) {
      Facts portFacts = facts.about(name(port));
      port(port, portFacts);
      list(parent.resolve("net")).forEach(net -> portFacts.about("netdev " + name(net)));
      // Older kernels keep the CM groups in a folder named after the device.
      for (Path holder : List.of(port, device.resolve(name(device)).resolve(name(port)))) {
        list(holder).stream()
            .filter(group -> name(group).matches("(hw_)?counters(_ext)?|cm_.*"))
            .forEach(group -> counters(group, portFacts));
      }
      TRAFFIC.forEach((figure, files) -> portFacts.put(figure, traffic(port, files)));
    }
  }

  private static void port(Path port, Facts facts) {
    facts.put("state", named(port.resolve("state"), STATES));
    facts.put("physicalState", named(port.resolve("phys_state"), PHYSICAL_STATES));
    facts.put("linkLayer", text(port.resolve("link_layer")));
    PORT_NUMBERS.forEach((key, file) -> facts.put(key, text(port.resolve(file)).map(Long::decode)));
    Matcher rate = RATE.matcher(text(port.resolve("rate")).orElse(""));
    if (rate.matches()) {
      facts.put("bitsPerSecond", new BigDecimal(rate.group(1)).movePointRight(9).toBigInteger());
      facts.put("width", rate.group(2)).put("speed", rate.group(3));
    }
    for (Path slot : list(port.resolve("gids"))) {
      facts.put("gid " + name(slot), text(slot).filter(gid -> !gid.matches("....(:0000){7}")));
    }
    for (Path slot : list(port.resolve("gid_attrs/ndevs"))) {
      text(slot).ifPresent(netdev -> facts.about("netdev " + netdev));
    }
  }

  private static void counters(Path group, Facts facts) {
    for (Path file : list(group)) {
      facts.put(
          name(group) + "/" + name(file),
          number(file).map(Object::toString).orElse(Facts.UNAVAILABLE));
    }
  }

  private static Optional<BigInteger> traffic(Path port, List<String> choices) {
    for (String choice : choices) {
      for (Path group : list(port)) {
        String name = choice.replace("*", "");
        Optional<BigInteger> value = number(group.resolve(name));
        if (value.isPresent()) {
          return name.startsWith("ip4")
              ? number(group.resolve(name.replace("ip4", "ip6"))).map(value.get()::add)
              : value.map(count -> choice.startsWith("*") ? count.shiftLeft(2) : count);
        }
      }
    }
    return Optional.empty();
  }

  /** The code decides where there is one, since some fixtures misspell the name after it. */
  private static Optional<String> named(Path file, Map<String, String> byCode) {
    return text(file).map(text -> byCode.getOrDefault(text.replaceAll(":.*", ""), text));
  }

  static Optional<BigInteger> number(Path file) {
    return text(file).filter(text -> text.matches("\\d+")).map(BigInteger::new);
  }

  private static Optional<String> text(Path file) {
    try {
      return Files.isRegularFile(file)
          ? Optional.of(Files.readString(file).strip()).filter(text -> !text.isEmpty())
          : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Path> list(Path dir) {
    try (Stream<Path> entries = Files.isDirectory(dir) ? Files.list(dir) : Stream.empty()) {
      return entries.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String name(Path path) {
    return path.getFileName().toString();
  }
}
