package io.rdmamap.fabric;

import com.google.auto.value.AutoValue;
import java.util.Optional;

/** A port of a host that is not on the switch where the host's neighbours have theirs. */
@AutoValue
public abstract class OddRail {
  OddRail() {}

  static OddRail create(String host, String rail, Optional<FabricLink> link, FabricNode usual) {
    return new AutoValue_OddRail(host, rail, link, usual);
  }

  /** The host's name. */
  public abstract String host();

  /** The device in the adapter's description, and the port, such as {@code mlx5_3/1}. */
  public abstract String rail();

  /** Its cable, whose {@code b} is the switch. Empty if it has no link. */
  public abstract Optional<FabricLink> link();

  /** The switch on which the neighbours have this rail. */
  public abstract FabricNode usualSwitch();

  @Override
  public final String toString() {
    return host()
        + " "
        + rail()
        + link().map(link -> " is on " + link.b()).orElse(" has no link")
        + "; its neighbours have it on "
        + usualSwitch();
  }
}
