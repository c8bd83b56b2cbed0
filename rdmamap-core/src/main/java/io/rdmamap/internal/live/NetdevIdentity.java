package io.rdmamap.internal.live;

import java.util.HexFormat;

/**
 * What tells an interface from its namesake on another machine.
 *
 * @param address in lower case with colons; perhaps only its first six bytes
 */
public record NetdevIdentity(int index, String address) {
  /** Returns the identity with this hardware address. */
  public static NetdevIdentity of(int index, byte[] address) {
    return new NetdevIdentity(index, HexFormat.ofDelimiter(":").formatHex(address));
  }
}
