package io.rdmamap.internal.device;

import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.fs.Sysfs;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** This process's addresses, for those interfaces of a root that are this process's too. */
public final class LiveAddresses implements InterfaceAddresses {
  private final Path root;

  /** Creates a source for a root. It holds nothing open. */
  public LiveAddresses(Path root) {
    this.root = root;
  }

  @Override
  public List<InetAddress> addressesOf(String netdev) {
    Optional<Netdev> theirs = new NetClass(Sysfs.at(root)).netdev(netdev);
    if (theirs.isEmpty()) {
      return List.of();
    }
    try {
      NetworkInterface ours = NetworkInterface.getByName(netdev);
      return ours != null && isSame(theirs.get(), ours)
          ? ours.inetAddresses().map(LiveAddresses::withoutZone).toList()
          : List.of();
    } catch (SocketException e) {
      throw new RdmaException("cannot get the addresses of " + netdev + ": " + e.getMessage(), e);
    }
  }

  private static boolean isSame(Netdev theirs, NetworkInterface ours) throws SocketException {
    if (theirs.hardwareAddress().isEmpty()
        || !theirs.index().equals(OptionalInt.of(ours.getIndex()))) {
      return false;
    }
    byte[] mac = ours.getHardwareAddress();
    String address = theirs.hardwareAddress().get();
    String live = mac == null ? "00:00:00:00:00:00" : HexFormat.ofDelimiter(":").formatHex(mac);
    // The JDK gives only six bytes of an IPoIB address, and the port's GUID comes after them.
    return address.length() == live.length()
        ? address.equals(live)
        : theirs.hardwareAddress().equals(ownAddress(theirs.name(), ours.getIndex()));
  }

  private static Optional<String> ownAddress(String netdev, int index) {
    try {
      return new NetClass(Sysfs.at(Path.of("/")))
          .netdev(netdev)
          .filter(own -> own.index().equals(OptionalInt.of(index)))
          .flatMap(Netdev::hardwareAddress);
    } catch (RdmaException noSysfs) {
      return Optional.empty();
    }
  }

  private static InetAddress withoutZone(InetAddress address) {
    try {
      return InetAddress.getByAddress(address.getAddress());
    } catch (UnknownHostException e) {
      throw new AssertionError("the length is that of an address", e);
    }
  }
}
