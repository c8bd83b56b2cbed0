package io.rdmamap.device;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.rdmamap.device.Problem.Aspect;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Says whose a path of sysfs is, and what it holds. Nothing else takes a problem's path apart. */
final class SysfsPlace {
  private static final String DEVICES = "/sys/class/infiniband/";
  private static final String NETDEVS = "/sys/class/net/";
  private static final Splitter NAMES = Splitter.on('/');

  private final String path;
  private Optional<String> device = Optional.empty();
  private OptionalInt port = OptionalInt.empty();
  private Optional<String> item = Optional.empty();

  SysfsPlace(String path) {
    this.path = path;
  }

  Problem problem(Problem.Kind kind, String message) {
    Aspect aspect = locate();
    return new Problem(path, message, kind, aspect, device, port, item);
  }

  private Aspect locate() {
    if (path.startsWith(DEVICES)) {
      List<String> names = NAMES.splitToList(path.substring(DEVICES.length()));
      device = Optional.of(names.get(0));
      return inDevice(rest(names));
    } else if (path.startsWith(NETDEVS)) {
      return item(
          Aspect.NETDEVS, NAMES.splitToList(path.substring(NETDEVS.length())).subList(0, 1));
    } else if (path.equals("/sys/class/net")) {
      return Aspect.NETDEVS;
    } else if (path.matches("/sys/class/(infiniband_.*|misc(/.*)?)|/dev(/.*)?")) {
      return Aspect.CHAR_DEVICES;
    } else if (path.matches("/sys/(bus|devices)(/(?!virtual).*)?")) {
      return Aspect.PCI;
    }
    return path.startsWith("/proc/") || path.startsWith("/sys/module/")
        ? Aspect.SETTINGS
        : Aspect.OTHER;
  }

  private Aspect inDevice(List<String> names) {
    return switch (first(names)) {
      case "" -> Aspect.DEVICE;
      case "ports" -> inPorts(rest(names));
      case "node_guid", "sys_image_guid" -> Aspect.IDENTITY;
      case "node_type" -> Aspect.LINK_LAYER;
      case "parent" -> Aspect.NETDEVS;
      case "hw_counters" -> item(Aspect.COUNTERS, names);
      case "device" -> inFunction(rest(names));
      // Before Linux 5.2, the CM's counters lie in a folder that has the device's name.
      default -> names.size() > 1 ? Aspect.COUNTERS : Aspect.DESCRIPTION;
    };
  }

  private Aspect inFunction(List<String> names) {
    if (first(names).equals("net")) {
      return item(Aspect.NETDEVS, names.subList(1, Math.min(2, names.size())));
    }
    return first(names).startsWith("infiniband_") ? Aspect.CHAR_DEVICES : Aspect.PCI;
  }

  private Aspect inPorts(List<String> numberAndNames) {
    Integer number = Ints.tryParse(first(numberAndNames));
    if (number == null || number < 0) {
      return Aspect.PORTS;
    }
    port = OptionalInt.of(number);
    List<String> names = rest(numberAndNames);
    return switch (first(names)) {
      case "" -> Aspect.PORTS;
      case "state", "phys_state" -> Aspect.STATE;
      case "rate" -> Aspect.RATE;
      case "link_layer" -> Aspect.LINK_LAYER;
      case "lid", "lid_mask_count", "sm_lid", "sm_sl", "cap_mask", "has_smi" -> Aspect.SUBNET;
      case "gids" -> item(Aspect.GIDS, rest(names));
      case "gid_attrs" ->
          first(rest(names)).equals("ndevs")
              ? Aspect.NETDEVS
              : item(Aspect.GIDS, rest(rest(names)));
      case "pkeys" -> item(Aspect.PARTITIONS, rest(names));
      default ->
          first(names).matches(".*counters.*|cm_.*") ? item(Aspect.COUNTERS, names) : Aspect.OTHER;
    };
  }

  private Aspect item(Aspect aspect, List<String> names) {
    if (!names.isEmpty()) {
      item = Optional.of(String.join("/", names));
    }
    return aspect;
  }

  private static String first(List<String> names) {
    return names.isEmpty() ? "" : names.get(0);
  }

  private static List<String> rest(List<String> names) {
    return names.subList(Math.min(1, names.size()), names.size());
  }
}
