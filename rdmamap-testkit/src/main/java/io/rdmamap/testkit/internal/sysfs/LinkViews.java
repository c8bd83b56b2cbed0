package io.rdmamap.testkit.internal.sysfs;

import com.google.common.primitives.Longs;
import io.rdmamap.testkit.internal.fs.Node;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps the ports that show one link in step, as mlx5 does by answering them from one query. It
 * goes by the tree's shape, so that it also serves a capture.
 */
public final class LinkViews {
  private LinkViews() {}

  /** Returns whether a port is one of a device in switchdev mode, which has no GID table. */
  public static boolean isSwitchdev(Node port) {
    return !port.at("gids/0").exists()
        && port.at("gids").exists()
        && port.parent().children().size() > 1;
  }

  /** Returns the {@code phys_port_name} of a switchdev port's netdev. */
  public static String switchPort(Node port) {
    int number = Integer.parseInt(port.name());
    int each = port.parent().children().size() / functions(port).size();
    int function = (number - 1) / each;
    return number % each == 0 ? "p" + function : "pf" + function + "vf" + (number % each - 2);
  }

  /** Returns the PCI functions that a port's device serves: several, in a multiport switch. */
  public static List<Node> functions(Node port) {
    Node own = port.parent().parent().at("device");
    int ports = port.parent().children().size();
    // A function has a netdev for each of its ports but the first.
    if (!isSwitchdev(port) || !own.exists() || own.at("net").children().size() + 1 >= ports) {
      return List.of(own);
    }
    List<Node> all =
        own.real().parent().children().stream()
            .filter(
                other ->
                    other.equals(own.real())
                        || (other.at("net").exists()
                            && !other.at("physfn").exists()
                            && !other.at("infiniband").exists()))
            .sorted(Comparator.comparing(Node::name))
            .toList();
    return ports % all.size() == 0 ? all : List.of(own);
  }

  /** Returns whether a port only repeats another, and so has no traffic of its own. */
  public static boolean isView(Node port) {
    return (isSwitchdev(port) && switchPort(port).startsWith("pf")) || isPlane(port);
  }

  private static boolean isPlane(Node port) {
    return port.text("cap_mask").equals(Driver.PLANE_CAPABILITIES);
  }

  /** Shows what has happened to a port on those that repeat it. */
  public static void repeat(Node port) {
    if (isSwitchdev(port)) {
      port.parent().children().forEach(other -> copyCounters(port, other, 1));
    } else if (port.text("cap_mask").equals(Driver.MULTIPLANE_CAPABILITIES)) {
      Node device = port.parent().parent();
      for (Node sibling : device.at("device/infiniband").children()) {
        List<Node> planes = sibling.at("ports").children();
        for (Node plane : planes) {
          if (isPlane(plane)) {
            copyCounters(port, plane, planes.size());
            copy(port.at("state"), plane);
            copy(port.at("phys_state"), plane);
          }
        }
      }
    }
  }

  /** A plane has its share of the traffic, and all of the link's errors. */
  private static void copyCounters(Node from, Node to, int shares) {
    for (Node file : from.at("counters").children()) {
      Long value = file.text().map(Longs::tryParse).orElse(null);
      boolean traffic = file.name().endsWith("_data") || file.name().endsWith("_packets");
      if (value != null && traffic && shares > 1) {
        long extra = Integer.parseInt(to.name()) <= value % shares ? 1 : 0;
        to.at("counters").update(file.name(), value / shares + extra);
      } else {
        copy(file, to.at("counters"));
      }
    }
  }

  private static void copy(Node file, Node folder) {
    file.text().ifPresent(text -> folder.update(file.name(), text));
  }
}
