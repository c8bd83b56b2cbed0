package io.rdmamap.internal.device;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Gid;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code /sys/class/net}, each fact at most once. */
public final class NetClass {
  private static final int IPOIB_ADDRESS_LENGTH = 59;

  private final @Nullable Dir net;
  private final Map<String, @Nullable String> addresses = new HashMap<>();
  private final Map<String, List<String>> lowers = new HashMap<>();
  private @Nullable Map<Long, List<String>> ipoibByGuid;

  public NetClass(Sysfs sysfs) {
    this.net = sysfs.dir("class/net");
  }

  public Optional<Netdev> netdev(String name) {
    Dir dir = dir(name);
    if (dir == null) {
      return Optional.empty();
    }
    Dir hardware = dir.probe("device");
    return Optional.of(
        new Netdev(
            name,
            Values.number(dir, "ifindex"),
            Optional.ofNullable(address(name)),
            Optional.ofNullable(hardware == null ? null : Values.driver(hardware)),
            ImmutableList.copyOf(lowers(name))));
  }

  /** The class also holds plain files, and interfaces come and go, so a miss is no problem. */
  @Nullable Dir dir(String name) {
    if (net == null) {
      return null;
    }
    try {
      return net.resolveDir(name);
    } catch (IOException e) {
      if (e instanceof AccessDeniedException) {
        net.report(name, e);
      }
      return null;
    }
  }

  /** Returns the folder of a port's netdev, unless it is in another network namespace. */
  public @Nullable Dir dirOf(String name, List<GidEntry> gids) {
    return isNamesake(name, gids) ? null : dir(name);
  }

  /** A link-local GID holds the MAC address of the netdev that it belongs to. */
  boolean isNamesake(String name, List<GidEntry> gids) {
    Set<String> owners = new HashSet<>();
    for (GidEntry entry : gids) {
      if (name.equals(entry.netdev().orElse(null))) {
        // Not a lambda: a JVM's first costs more than listing a device.
        Optional<String> owner = macAddressIn(entry.gid());
        if (owner.isPresent()) {
          owners.add(owner.get());
        }
      }
    }
    String address = owners.isEmpty() ? null : address(name);
    return address != null && !owners.contains(address);
  }

  static Optional<String> macAddressIn(Gid gid) {
    byte[] b = gid.toByteArray();
    return gid.isLinkLocal() && b[11] == (byte) 0xff && b[12] == (byte) 0xfe
        ? Optional.of(
            HexFormat.ofDelimiter(":")
                .formatHex(new byte[] {(byte) (b[8] ^ 2), b[9], b[10], b[13], b[14], b[15]}))
        : Optional.empty();
  }

  @Nullable String address(String name) {
    if (!addresses.containsKey(name)) {
      Dir dir = dir(name);
      String text = dir == null ? null : dir.attribute("address").sharedText();
      addresses.put(name, text == null || text.isEmpty() ? null : text.toLowerCase(Locale.ROOT));
    }
    return addresses.get(name);
  }

  /** Returns the port GUID that ends an IPoIB address. Its subnet prefix may be stale. */
  @Nullable Long ipoibGuid(String name) {
    String address = address(name);
    if (address == null || address.length() != IPOIB_ADDRESS_LENGTH) {
      return null;
    }
    try {
      return Guid.parse(address.substring(36)).bits();
    } catch (IllegalArgumentException e) {
      Dir dir = dir(name);
      if (dir != null) {
        dir.report(
            "address", Problem.Kind.MALFORMED, "malformed: not an IPoIB address: " + address);
      }
      return null;
    }
  }

  List<String> ipoibNetdevs(long portGuid) {
    if (ipoibByGuid == null) {
      ipoibByGuid = new HashMap<>();
      for (String name : net == null ? List.<String>of() : net.list()) {
        Long guid = ipoibGuid(name);
        if (guid != null) {
          ipoibByGuid.putIfAbsent(guid, new ArrayList<>());
          requireNonNull(ipoibByGuid.get(guid)).add(name);
        }
      }
    }
    return ipoibByGuid.getOrDefault(portGuid, List.of());
  }

  List<String> lowers(String name) {
    List<String> found = lowers.get(name);
    if (found == null) {
      Dir dir = dir(name);
      found = dir == null ? List.of() : readLowers(name, dir);
      lowers.put(name, found);
    }
    return found;
  }

  private List<String> readLowers(String name, Dir dir) {
    List<String> found = dir.listAfter("lower_");
    // An IPoIB child has no such link. On other kinds, iflink may name a veth's peer instead.
    Long guid = found.isEmpty() ? ipoibGuid(name) : null;
    String link = guid == null ? null : dir.probeText("iflink");
    if (guid != null && link != null && !link.equals(dir.probeText("ifindex"))) {
      for (String sibling : ipoibNetdevs(guid)) {
        Dir other = dir(sibling);
        if (other != null && link.equals(other.probeText("ifindex"))) {
          found.add(sibling);
        }
      }
    }
    return found;
  }

  /** Returns an interface and everything beneath it, nearest first. */
  Set<String> stack(String name) {
    Set<String> stack = new LinkedHashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(name));
    while (!pending.isEmpty()) {
      String next = pending.remove();
      if (stack.add(next)) {
        pending.addAll(lowers(next));
      }
    }
    return stack;
  }

  /** Returns the interfaces at the bottom of an interface's stack. */
  List<String> leaves(String name) {
    List<String> leaves = new ArrayList<>();
    for (String member : stack(name)) {
      if (lowers(member).isEmpty()) {
        leaves.add(member);
      }
    }
    return leaves;
  }
}
