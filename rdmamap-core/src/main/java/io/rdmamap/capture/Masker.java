package io.rdmamap.capture;

import io.rdmamap.device.Gid;
import io.rdmamap.device.Guid;
import io.rdmamap.internal.capture.Pseudonyms;
import io.rdmamap.internal.name.Addresses;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Replaces identifiers with the same stand-ins throughout one capture, so that an address in a
 * section still matches its GID. In a capture that is not masked it changes nothing. Not
 * thread-safe.
 */
public final class Masker {
  private final @Nullable Pseudonyms pseudonyms;

  Masker(@Nullable Pseudonyms pseudonyms) {
    this.pseudonyms = pseudonyms;
  }

  /** Whether the capture is masked. If so, leave out free text that may identify the machine. */
  public boolean isMasking() {
    return pseudonyms != null;
  }

  /**
   * Masks an IP address. Addresses share as long a prefix as they did, link-local ones stay
   * link-local, and the wildcard and loopback addresses stay as they are.
   */
  public InetAddress address(InetAddress address) {
    return pseudonyms == null ? address : Addresses.of(pseudonyms.bytes(address.getAddress()));
  }

  /** Masks a GID. */
  public Gid gid(Gid gid) {
    if (pseudonyms == null) {
      return gid;
    }
    ByteBuffer masked = ByteBuffer.wrap(pseudonyms.bytes(gid.toByteArray()));
    return new Gid(masked.getLong(), masked.getLong());
  }

  /** Masks a GUID. Zero stays zero. */
  public Guid guid(Guid guid) {
    return pseudonyms == null ? guid : new Guid(pseudonyms.id(guid.bits()));
  }

  /** Masks a MAC or IPoIB address, as sysfs spells it. */
  public String hardwareAddress(String address) {
    return pseudonyms == null ? address : pseudonyms.groups(address);
  }

  /** Masks a device or netdev name that embeds an address, as {@code enx0002c9aabbcc} does. */
  public String name(String name) {
    return pseudonyms == null ? name : pseudonyms.names(name);
  }
}
