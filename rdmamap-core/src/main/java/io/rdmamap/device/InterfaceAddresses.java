package io.rdmamap.device;

import java.net.InetAddress;
import java.util.List;

/**
 * The IP addresses of a host's interfaces, which sysfs does not hold. IPoIB needs them, since an
 * InfiniBand GID has no IP address in it. Give one to a host's builder to replace the live system.
 */
@FunctionalInterface
public interface InterfaceAddresses {
  /** Returns the addresses of an interface; none if there is no such interface. */
  List<InetAddress> addressesOf(String netdev);
}
