package io.rdmamap.internal.device;

import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.internal.name.Addresses;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** This process's addresses, for those interfaces of a root that are this process's too. */
public record LiveAddresses(Path root) implements InterfaceAddresses {

  @Override
  public List<InetAddress> addressesOf(String netdev) {
    Optional<Netdev> theirs = new NetClass(Sysfs.at(root)).netdev(netdev);
    if (theirs.isEmpty()) {
      return List.of();
    }
    try {
      NetworkInterface ours = NetworkInterface.getByName(netdev);
      return ours != null
              && LiveSystem.whyNotLocal(theirs.get(), LiveSystem.identify(netdev)).isEmpty()
          ? ours.inetAddresses().map(zoned -> Addresses.of(zoned.getAddress())).toList()
          : List.of();
    } catch (SocketException e) {
      throw new RdmaException("cannot get the addresses of " + netdev + ": " + e.getMessage(), e);
    }
  }
}
