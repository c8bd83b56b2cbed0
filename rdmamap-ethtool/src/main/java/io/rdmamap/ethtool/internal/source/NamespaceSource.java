package io.rdmamap.ethtool.internal.source;

import io.rdmamap.device.Netdev;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.internal.live.NetdevIdentity;
import io.rdmamap.internal.text.Printable;
import java.nio.file.Path;
import java.util.Optional;

/** A source that speaks for this process's network namespace, whatever the host's root shows. */
public abstract class NamespaceSource implements EthtoolSource {
  private static final String FOREIGN = " cannot be asked for statistics: ";

  /** The local interface of this name, if there is one. */
  abstract Optional<NetdevIdentity> identity(String netdev);

  /** Refuses to answer for a netdev of another machine or namespace from its local namesake. */
  public final void checkIsLocal(Netdev netdev, Path root) {
    Optional<String> why = LiveSystem.whyNotLocal(netdev, identity(netdev.name()));
    if (why.isPresent()) {
      throw foreign(netdev.name() + " under " + root, why.get());
    }
  }

  public static RdmaException foreign(String netdev, String why) {
    return new RdmaException(Problem.Kind.UNSUPPORTED, netdev + FOREIGN + why, null);
  }

  /** Tells {@link #foreign} from the lack of any means to ask, which is of the same kind. */
  public static boolean isForeign(String message) {
    return message.contains(FOREIGN);
  }

  public static void checkName(String netdev) {
    if (!LiveSystem.isNetdevName(netdev)) {
      throw noSuchInterface(
          netdev, " can exist: a name has 1 to 15 bytes, and no space, slash or colon");
    }
  }

  public static RdmaException noSuchInterface(String netdev, String detail) {
    return new RdmaException(
        Problem.Kind.VANISHED, "no interface named " + Printable.quote(netdev) + detail, null);
  }
}
