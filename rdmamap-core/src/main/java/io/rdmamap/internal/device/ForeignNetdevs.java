package io.rdmamap.internal.device;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.fs.Dir;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Finds the netdevs that GID tables name, but that are in another network namespace: a host sees
 * its pods' there, and a pod its host's and its neighbours'.
 */
public final class ForeignNetdevs {
  private ForeignNetdevs() {}

  /** Returns each as {@code device/port/netdev}, since a name may be ours on another port. */
  public static ImmutableSet<String> of(Devices devices, List<RdmaPort> ports) {
    NetClass net = new NetClass(devices.sysfs());
    NetdevMapper mapper = new NetdevMapper(devices);
    ImmutableSet.Builder<String> foreign = ImmutableSet.builder();
    List<String> unseen = new ArrayList<>();
    boolean inContainer = false;
    for (RdmaPort port : ports) {
      List<String> names =
          port.gids().stream().flatMap(gid -> gid.netdev().stream()).distinct().toList();
      Dir dir = devices.port(port.id());
      if (dir == null || names.isEmpty()) {
        continue;
      }
      String base = names.get(0);
      Dir own = net.dir(base);
      boolean namesake = own != null && mapper.isNamesake(base, dir);
      inContainer |= namesake;
      for (String name : names) {
        String qualified = port.id() + "/" + name;
        if (own != null && !namesake) {
          if (!name.equals(base) && !standsOn(net, name, base, own)) {
            foreign.add(qualified);
          }
        } else if (name.equals(base)
            || net.dir(name) == null
            || net.isNamesake(name, port.gids())) {
          unseen.add(qualified);
        } else {
          inContainer = true;
        }
      }
    }
    // A port whose own netdev is unseen does not show a container: a partial copy lacks them too.
    return (inContainer ? foreign.addAll(unseen) : foreign).build();
  }

  /** Returns whether a name means an interface of this namespace above a port's own netdev. */
  private static boolean standsOn(NetClass net, String name, String base, Dir own) {
    Dir dir = net.dir(name);
    if (dir == null) {
      // A partial copy may lack a VLAN. One that moves to a pod takes its link with it.
      return name.startsWith(base + ".")
          && (!own.isKernfs() || own.list().contains("upper_" + name));
    }
    boolean linksWereLost = !dir.isKernfs() && !dir.has("device") && net.lowers(name).isEmpty();
    return linksWereLost || !Collections.disjoint(net.stack(name), net.stack(base));
  }
}
