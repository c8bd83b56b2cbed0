package io.rdmamap.internal.name;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** IP addresses, without the checked exception that only a name to look up can cause. */
public final class Addresses {
  private Addresses() {}

  /** Returns the address of 4 or 16 bytes. One that is IPv4-mapped becomes IPv4. */
  public static InetAddress of(byte[] bytes) {
    try {
      return InetAddress.getByAddress(bytes);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("no IP address has " + bytes.length + " bytes", e);
    }
  }
}
