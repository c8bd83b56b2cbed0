package io.rdmamap.fabric;

import java.util.Optional;

/**
 * A port of a host that is not on the switch where the host's neighbours have theirs.
 *
 * @param host the host's name
 * @param rail the device in the adapter's description, and the port, such as {@code mlx5_3/1}
 * @param link its cable, whose {@code b} is the switch. Empty if it has no link.
 * @param usualSwitch the switch on which the neighbours have this rail
 */
public record OddRail(String host, String rail, Optional<FabricLink> link, FabricNode usualSwitch) {

  @Override
  public String toString() {
    String place = link.map(it -> " is on " + it.b()).orElse(" has no link");
    return host + " " + rail + place + "; its neighbours have it on " + usualSwitch;
  }
}
