package io.rdmamap.device;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.rdmamap.device.Problem.Aspect;
import java.util.List;

/**
 * Says whose each path of sysfs is, and what it holds. Nothing else takes a problem's path apart.
 */
final class SysfsPlaces {
  private static final String DEVICES = "/sys/class/infiniband/";
  private static final String NETDEVS = "/sys/class/net/";
  private static final Splitter NAMES = Splitter.on('/');

  private SysfsPlaces() {}

  static void locate(String path, Problem.Builder problem) {
    if (path.startsWith(DEVICES)) {
      List<String> names = NAMES.splitToList(path.substring(DEVICES.length()));
      problem.device(names.get(0)).aspect(inDevice(rest(names), problem));
    } else if (path.startsWith(NETDEVS)) {
      problem
          .aspect(Aspect.NETDEVS)
          .item(first(NAMES.splitToList(path.substring(NETDEVS.length()))));
    } else if (path.equals("/sys/class/net")) {
      problem.aspect(Aspect.NETDEVS);
    } else if (path.matches("/sys/class/(infiniband_.*|misc(/.*)?)|/dev(/.*)?")) {
      problem.aspect(Aspect.CHAR_DEVICES);
    } else if (path.matches("/sys/(bus|devices)(/(?!virtual).*)?")) {
      problem.aspect(Aspect.PCI);
    } else if (path.startsWith("/proc/") || path.startsWith("/sys/module/")) {
      problem.aspect(Aspect.SETTINGS);
    }
  }

  private static Aspect inDevice(List<String> names, Problem.Builder problem) {
    return switch (first(names)) {
      case "" -> Aspect.DEVICE;
      case "ports" -> inPorts(rest(names), problem);
      case "node_guid", "sys_image_guid" -> Aspect.IDENTITY;
      case "node_type" -> Aspect.LINK_LAYER;
      case "parent" -> Aspect.NETDEVS;
      case "hw_counters" -> item(Aspect.COUNTERS, names, problem);
      case "device" -> inFunction(rest(names), problem);
      // Before Linux 5.2, the CM's counters lie in a folder that has the device's name.
      default -> names.size() > 1 ? Aspect.COUNTERS : Aspect.DESCRIPTION;
    };
  }

  private static Aspect inFunction(List<String> names, Problem.Builder problem) {
    if (first(names).equals("net")) {
      return item(Aspect.NETDEVS, names.subList(1, Math.min(2, names.size())), problem);
    }
    return first(names).startsWith("infiniband_") ? Aspect.CHAR_DEVICES : Aspect.PCI;
  }

  private static Aspect inPorts(List<String> numberAndNames, Problem.Builder problem) {
    Integer number = Ints.tryParse(first(numberAndNames));
    if (number == null || number < 0) {
      return Aspect.PORTS;
    }
    problem.port(number);
    List<String> names = rest(numberAndNames);
    return switch (first(names)) {
      case "" -> Aspect.PORTS;
      case "state", "phys_state" -> Aspect.STATE;
      case "rate" -> Aspect.RATE;
      case "link_layer" -> Aspect.LINK_LAYER;
      case "lid", "lid_mask_count", "sm_lid", "sm_sl", "cap_mask", "has_smi" -> Aspect.SUBNET;
      case "gids" -> item(Aspect.GIDS, rest(names), problem);
      case "gid_attrs" ->
          first(rest(names)).equals("ndevs")
              ? Aspect.NETDEVS
              : item(Aspect.GIDS, rest(rest(names)), problem);
      case "pkeys" -> item(Aspect.PARTITIONS, rest(names), problem);
      default ->
          first(names).matches(".*counters.*|cm_.*")
              ? item(Aspect.COUNTERS, names, problem)
              : Aspect.OTHER;
    };
  }

  private static Aspect item(Aspect aspect, List<String> names, Problem.Builder problem) {
    if (!names.isEmpty()) {
      problem.item(String.join("/", names));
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
