package io.rdmamap.capture;

import com.google.common.net.InetAddresses;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.internal.capture.CaptureFile;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The IP addresses of the captured netdevs, which sysfs does not hold for IPoIB. */
record AddressSection(Collection<String> netdevs) implements CaptureSection {
  @Override
  public String name() {
    return CaptureFile.ADDRESSES;
  }

  @Override
  public List<String> lines(RdmaHost host, Masker masker) {
    InterfaceAddresses source = host.interfaceAddresses();
    List<String> lines = new ArrayList<>();
    for (String netdev : netdevs) {
      for (InetAddress address : source.addressesOf(netdev)) {
        String text = InetAddresses.toAddrString(masker.address(address));
        lines.add(masker.name(netdev) + " " + text.replaceFirst("%.*", ""));
      }
    }
    return lines;
  }
}
