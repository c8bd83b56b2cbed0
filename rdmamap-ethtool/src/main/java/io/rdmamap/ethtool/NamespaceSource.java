package io.rdmamap.ethtool;

import io.rdmamap.device.Netdev;
import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.internal.live.NetdevIdentity;
import java.nio.file.Path;
import java.util.Optional;

/** A source that speaks for this process's network namespace, whatever the host's root shows. */
abstract class NamespaceSource implements EthtoolSource {
  /** The local interface of this name, if there is one. */
  abstract Optional<NetdevIdentity> identity(String netdev);

  /** Refuses to answer for a netdev of another machine or namespace from its local namesake. */
  final void checkIsLocal(Netdev netdev, Path root) {
    Optional<String> why = LiveSystem.whyNotLocal(netdev, identity(netdev.name()));
    if (why.isPresent()) {
      throw new EthtoolException(
          EthtoolException.Reason.NOT_LOCAL,
          netdev.name() + " under " + root + " cannot be asked for statistics: " + why.get());
    }
  }

  static void checkName(String netdev) {
    if (!LiveSystem.isNetdevName(netdev)) {
      throw EthtoolException.noSuchInterface(
          netdev, "can exist: a name has 1 to 15 bytes, and no space, slash or colon");
    }
  }
}
