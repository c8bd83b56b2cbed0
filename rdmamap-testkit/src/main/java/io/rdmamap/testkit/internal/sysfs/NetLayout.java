package io.rdmamap.testkit.internal.sysfs;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.testkit.internal.fs.Failure;
import io.rdmamap.testkit.internal.fs.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the net class, and gives out names, indexes and MAC addresses. */
public final class NetLayout {
  private static final long FIRST_MAC = 0x02_00_5e_00_00_00L;

  public enum Kind {
    ETHERNET,
    IPOIB,
    BOND,
    VLAN,
    MACVLAN
  }

  public record Netdev(String name, Kind kind, Node dir, int index, long mac) {}

  private final Identity identity;
  private final Node sys;
  private final Set<String> taken;
  private final Map<String, Netdev> netdevs = new LinkedHashMap<>();
  private final Map<String, Netdev> masters = new HashMap<>();

  /** Automatic names keep off {@code chosenNames}. */
  public NetLayout(Node sys, Set<String> chosenNames, Identity identity) {
    this.identity = identity;
    this.sys = sys;
    this.taken = new HashSet<>(chosenNames);
    write("lo", null, 1, "00:00:00:00:00:00", 772, 65536)
        .put("operstate", "unknown")
        .put("flags", "0x9");
  }

  public String freeName(String prefix) {
    int n = 0;
    while (!taken.add(prefix + n)) {
      n++;
    }
    return prefix + n;
  }

  public boolean has(String name) {
    return netdevs.containsKey(name);
  }

  public Netdev get(String name, String user) {
    Netdev netdev = netdevs.get(name);
    checkArgument(
        netdev != null, "%s needs netdev %s, but there is only %s", user, name, netdevs.keySet());
    return netdev;
  }

  /** The netdev that a RoCE port's default GIDs name: the bond, if its own is in one. */
  public Netdev masterOrSelf(Netdev netdev) {
    return masters.getOrDefault(netdev.name(), netdev);
  }

  public Node addEthernet(String name, @Nullable Node parent, int port, long megabits) {
    Node dir = add(name, Kind.ETHERNET, parent, nextMac()).dir();
    return dir.put("dev_port", port - 1).put("speed", megabits).put("duplex", "full");
  }

  public void addIpoib(String name, Node parent, int port, long portGuid, long megabits) {
    Netdev netdev = add(name, Kind.IPOIB, parent, 0);
    netdev
        .dir()
        .put("address", Spelling.ipoibAddress(0x100 + netdev.index(), portGuid))
        .put("addr_len", 20)
        .put("type", 32)
        .put("mtu", 2044)
        .put("dev_port", port - 1)
        .put("dev_id", "0x" + Integer.toHexString(port - 1))
        .put("speed", megabits)
        .put("mode", "datagram")
        .put("pkey", "0xffff");
  }

  public void addUpper(Kind kind, String name, List<String> lowerNames) {
    List<Netdev> lowers = lowerNames.stream().map(lower -> get(lower, name)).toList();
    Netdev first = lowers.get(0);
    Netdev upper = add(name, kind, null, kind == Kind.MACVLAN ? nextMac() : first.mac());
    Node dir = upper.dir();
    for (Netdev lower : lowers) {
      checkArgument(
          lower.kind() != Kind.IPOIB, "%s needs Ethernet, but %s is IPoIB", name, lower.name());
      if (kind == Kind.BOND) {
        Netdev other = masters.put(lower.name(), upper);
        checkArgument(other == null, "%s cannot join %s: it is in a bond", lower.name(), name);
        lower.dir().link("master", dir).put("address", Spelling.mac(upper.mac()));
      }
      dir.link("lower_" + lower.name(), lower.dir());
      lower.dir().link("upper_" + name, dir);
    }
    String event = "INTERFACE=" + name + "\nIFINDEX=" + upper.index();
    if (kind == Kind.BOND) {
      dir.put("uevent", "DEVTYPE=bond\n" + event);
      dir.dir("bonding").put("mode", "802.3ad 4").put("slaves", String.join(" ", lowerNames));
      Node net = sys.at("class/net");
      net.put("bonding_masters", (net.text("bonding_masters") + " " + name).strip());
    } else {
      dir.put("iflink", first.index());
      dir.put("uevent", kind == Kind.VLAN ? "DEVTYPE=vlan\n" + event : event);
    }
  }

  private long nextMac() {
    return identity.mac(FIRST_MAC + netdevs.size() + 1);
  }

  private Netdev add(String name, Kind kind, @Nullable Node parent, long mac) {
    checkArgument(!has(name) && !name.equals("lo"), "two netdevs are named %s", name);
    int index = netdevs.size() + 2;
    var netdev =
        new Netdev(name, kind, write(name, parent, index, Spelling.mac(mac), 1, 1500), index, mac);
    netdevs.put(name, netdev);
    return netdev;
  }

  private Node write(
      String name, @Nullable Node parent, int index, String address, int type, int mtu) {
    return sys.addDevice("net", parent, name)
        .put("address", address)
        .put("addr_len", 6)
        .put("type", type)
        .put("ifindex", index)
        .put("iflink", index)
        .put("dev_port", 0)
        .put("dev_id", "0x0")
        .put("mtu", mtu)
        .put("flags", "0x1003")
        .put("carrier", 1)
        .put("carrier_changes", 1)
        .put("operstate", "up")
        .putError("speed", Failure.EINVAL)
        .put("uevent", "INTERFACE=" + name + "\nIFINDEX=" + index);
  }
}
