package io.rdmamap.testkit;

import com.google.common.primitives.Longs;
import io.rdmamap.testkit.internal.fs.Node;
import java.util.List;

/**
 * Keeps the ports that show one link in step, as mlx5 does by answering them from one query. It
 * goes by the tree's shape, so that it also serves a capture.
 */
final class LinkViews {
  private LinkViews() {}

  /** Returns whether a port is one of a device in switchdev mode, which has no GID table. */
  static boolean isSwitchdev(Node port) {
    return !port.at("gids/0").exists()
        && port.at("gids").exists()
        && port.parent().children().size() > 1;
  }

  /** Returns the {@code phys_port_name} of a switchdev port's netdev. */
  static String switchPort(Node port) {
    int number = Integer.parseInt(port.name());
    return number == port.parent().children().size() ? "p0" : "pf0vf" + (number - 2);
  }

  /** Returns whether a port only repeats another, and so has no traffic of its own. */
  static boolean isView(Node port) {
    return (isSwitchdev(port) && !switchPort(port).equals("p0")) || isPlane(port);
  }

  private static boolean isPlane(Node port) {
    return port.at("cap_mask").text().orElse("").equals(Driver.PLANE_CAPABILITIES);
  }

  /** Shows what has happened to a port on those that repeat it. */
  static void repeat(Node port) {
    if (isSwitchdev(port)) {
      port.parent().children().forEach(other -> copyCounters(port, other, 1));
    } else if (port.at("cap_mask").text().orElse("").equals(Driver.MULTIPLANE_CAPABILITIES)) {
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
