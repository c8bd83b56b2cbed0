package io.rdmamap.capture;

import com.google.common.net.InetAddresses;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.capture.CaptureFile;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The IP addresses of the captured netdevs, which sysfs does not hold for IPoIB. */
record AddressSection(Collection<String> netdevs) implements CaptureSection {
  @Override
  public String name() {
    return CaptureFile.ADDRESSES;
  }

  @Override
  public List<String> lines(RdmaHost host, Masker masker) {
    InterfaceAddresses source =
        host.source(InterfaceAddresses.class).orElse(netdev -> live(host, netdev));
    List<String> lines = new ArrayList<>();
    for (String netdev : netdevs) {
      for (InetAddress address : source.addressesOf(netdev)) {
        String text = InetAddresses.toAddrString(masker.address(address));
        lines.add(masker.name(netdev) + " " + text.replaceFirst("%.*", ""));
      }
    }
    return lines;
  }

  /** This process's interface speaks for the root's only if it has the same index and address. */
  private static List<InetAddress> live(RdmaHost host, String name) {
    Optional<Netdev> theirs = host.netdev(name).filter(n -> n.hardwareAddress().isPresent());
    if (theirs.isEmpty() || !theirs.equals(RdmaHost.at(Path.of("/")).netdev(name))) {
      return List.of();
    }
    try {
      NetworkInterface ours = NetworkInterface.getByName(name);
      return ours == null || ours.getIndex() != theirs.get().index().orElse(-1)
          ? List.of()
          : Collections.list(ours.getInetAddresses());
    } catch (SocketException e) {
      throw new RdmaException("cannot get the addresses of " + name + ": " + e.getMessage(), e);
    }
  }
}
