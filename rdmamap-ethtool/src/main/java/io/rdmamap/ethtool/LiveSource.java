package io.rdmamap.ethtool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.rdmamap.device.Netdev;
import java.nio.file.Path;
import java.util.Optional;

/** A source that speaks for this process's network namespace, whatever the host's root shows. */
abstract class LiveSource implements EthtoolSource {
  /** IFNAMSIZ, which counts the final NUL. */
  static final int NAME_BYTES = 16;

  private static final CharMatcher FORBIDDEN = CharMatcher.anyOf("/: \t\n\u000b\f\r\0");

  /**
   * What tells an interface from its namesake on another machine.
   *
   * @param address in lower case with colons; only its start if longer than Ethernet's six bytes
   */
  record Identity(int index, String address) {}

  /** The local interface of this name, if there is one. */
  abstract Optional<Identity> identity(String netdev);

  /** Refuses to answer for a netdev of another machine or namespace from its local namesake. */
  final void checkIsLocal(Netdev netdev, Path root) {
    String name = netdev.name();
    Identity local = identity(name).orElse(null);
    String address = netdev.hardwareAddress().orElse("");
    String why;
    if (local == null) {
      why = "this process's network namespace has no " + name;
    } else if (netdev.index().isEmpty() || address.isEmpty()) {
      why = "it has no index and address to compare with the local " + name;
    } else if (netdev.index().getAsInt() != local.index() || !hasAddress(name, local, address)) {
      why = "its index or address differs from the local " + name + "'s";
    } else {
      return;
    }
    throw new EthtoolException(
        EthtoolException.Reason.NOT_LOCAL,
        name + " under " + root + " cannot be asked for statistics: " + why);
  }

  /** The first six bytes of an IPoIB address are alike on many machines, so get the rest. */
  private static boolean hasAddress(String name, Identity local, String address) {
    return address.length() == local.address().length()
        ? address.equals(local.address())
        : LocalInterfaces.fromFiles(name).equals(Optional.of(new Identity(local.index(), address)));
  }

  /** The kernel would cut a name at 15 bytes or at a colon, and answer for another interface. */
  static void checkName(String netdev) {
    if (netdev.isEmpty()
        || netdev.equals(".")
        || netdev.equals("..")
        || netdev.getBytes(UTF_8).length >= NAME_BYTES
        || FORBIDDEN.matchesAnyOf(netdev)) {
      throw EthtoolException.noSuchInterface(
          netdev, "can exist: a name has 1 to 15 bytes, and no space, slash or colon");
    }
  }
}
