package io.rdmamap.internal.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two hosts' data apart. A socket, an ioctl or a device node speaks for this process's kernel
 * and namespaces, while a root may be a copy of another machine. So every live source asks here
 * before it answers for a netdev or a device of a root.
 */
public final class LiveSystem {
  private static final Path OWN_ROOT = Path.of("/");
  private static final int LONGEST_NAME_BYTES = 15;
  private static final CharMatcher NOT_IN_A_NAME = CharMatcher.anyOf("/: \t\n\u000b\f\r\0");

  private LiveSystem() {}

  /** Returns whether the root's sysfs is a mounted one, which can only be the running kernel's. */
  public static boolean showsRunningKernel(Path root) {
    return Sysfs.isMountedAt(root);
  }

  /**
   * Returns whether a root's device is the live device of the same name, by their node GUIDs.
   *
   * @param sameKernel decides where the GUIDs cannot; usually {@link #showsRunningKernel}
   */
  public static boolean isSameDevice(
      Optional<Guid> underRoot, Optional<Guid> live, BooleanSupplier sameKernel) {
    if (underRoot.isEmpty() || live.isEmpty()) {
      return sameKernel.getAsBoolean();
    }
    // Virtual functions everywhere have a GUID of zero, so it proves nothing.
    return underRoot.equals(live) && (!live.get().isZero() || sameKernel.getAsBoolean());
  }

  /** The kernel would cut another name at 15 bytes or a colon, and answer for the wrong netdev. */
  public static boolean isNetdevName(String name) {
    return !name.isEmpty()
        && !name.equals(".")
        && !name.equals("..")
        && name.getBytes(UTF_8).length <= LONGEST_NAME_BYTES
        && NOT_IN_A_NAME.matchesNoneOf(name);
  }

  /**
   * Returns why a root's netdev is not the interface of that name in this process's namespace, or
   * nothing if it is.
   *
   * @param local that interface, from {@link #identify} or from the kernel itself
   */
  public static Optional<String> whyNotLocal(Netdev netdev, Optional<NetdevIdentity> local) {
    String name = netdev.name();
    if (local.isEmpty()) {
      return Optional.of("this process's network namespace has no " + name);
    }
    String address = netdev.hardwareAddress().orElse("");
    if (netdev.index().isEmpty() || address.isEmpty()) {
      return Optional.of("it has no index and address to compare with the local " + name);
    }
    var theirs = new NetdevIdentity(netdev.index().getAsInt(), address);
    // The first six bytes of an IPoIB address are alike on many machines, so get the rest.
    Optional<NetdevIdentity> ours =
        address.length() == local.get().address().length() ? local : fromFiles(OWN_ROOT, name);
    return theirs.index() == local.get().index() && ours.equals(Optional.of(theirs))
        ? Optional.empty()
        : Optional.of("its index or address differs from the local " + name + "'s");
  }

  /** Returns an interface of this process's namespace, found without native code. */
  public static Optional<NetdevIdentity> identify(String netdev) {
    try {
      NetworkInterface known = NetworkInterface.getByName(netdev);
      if (known != null) {
        byte[] address = known.getHardwareAddress(); // null where it is all zeros
        return Optional.of(
            NetdevIdentity.of(known.getIndex(), address == null ? new byte[6] : address));
      }
    } catch (SocketException e) {
      // The files may still tell.
    }
    // The JDK sees only interfaces with an IP address, and a bond's members have none.
    return fromFiles(OWN_ROOT, netdev);
  }

  /** Sysfs shows the namespace of whoever mounted it, so procfs, which shows ours, must agree. */
  static Optional<NetdevIdentity> fromFiles(Path root, String netdev) {
    Dir top;
    try {
      top = Sysfs.at(root).top();
    } catch (RdmaException noSysfs) {
      return Optional.empty();
    }
    Dir folder = probe(top, "sys", "class", "net", netdev);
    String address = folder == null ? null : folder.probeText("address");
    String number = folder == null ? null : folder.probeText("ifindex");
    Integer index = number == null ? null : Ints.tryParse(number);
    if (address == null || index == null) {
      return Optional.empty();
    }
    Dir ipv6 = probe(top, "proc", "self", "net", "dev_snmp6");
    String statistics = ipv6 == null ? null : ipv6.probeText(netdev);
    boolean ours =
        statistics == null
            ? probe(top, "proc", "sys", "net", "ipv4", "conf", netdev) != null
            : statistics.lines().anyMatch(line -> line.matches("ifIndex\\s+" + index));
    return ours
        ? Optional.of(new NetdevIdentity(index, Ascii.toLowerCase(address)))
        : Optional.empty();
  }

  private static @Nullable Dir probe(Dir top, String... path) {
    Dir dir = top;
    for (int i = 0; i < path.length && dir != null; i++) {
      dir = dir.probe(path[i]);
    }
    return dir;
  }
}
