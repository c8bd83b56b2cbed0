package io.rdmamap.internal.settings;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.device.NetClass;
import io.rdmamap.internal.device.Values;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import io.rdmamap.internal.name.NaturalOrder;
import io.rdmamap.settings.NetdevSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the settings of the ports' netdevs. */
public final class NetdevReader {
  /** The files of {@code /proc/sys/net/ipv4/conf/NETDEV} that are read. */
  public static final ImmutableList<String> ARP_FILES =
      ImmutableList.of("arp_ignore", "arp_announce", "arp_filter", "rp_filter", "accept_local");

  private final @Nullable Dir ipv4;
  private final Map<String, Integer> arpForAll;
  private final List<Route> routes;

  private NetdevReader(ProcView view) {
    this.ipv4 = view.ipv4();
    this.arpForAll = arpFiles("all");
    List<Route> found =
        ProcFile.ROUTE.parse(
            view.network(), lines -> List.copyOf(Lists.transform(lines, Route::parse)));
    this.routes = Objects.requireNonNullElse(found, List.of());
  }

  static List<NetdevSettings> read(Sysfs sysfs, ProcView view, List<RdmaPort> ports) {
    NetClass net = new NetClass(sysfs);
    Map<String, List<PortId>> users = new TreeMap<>(NaturalOrder.INSTANCE);
    for (RdmaPort port : ports) {
      Set<String> names = new HashSet<>(port.netdevs());
      // A software port names its bond, and not the members.
      if (port.bond().isPresent() && port.role().carriesWholeBond()) {
        port.bond().get().members().forEach(member -> names.add(member.netdev()));
      }
      for (String name : names) {
        if (net.dirOf(name, port.gids()) != null) {
          users.computeIfAbsent(name, unused -> new ArrayList<>()).add(port.id());
        }
      }
    }
    List<NetdevSettings> found = new ArrayList<>();
    if (!users.isEmpty()) {
      NetdevReader reader = new NetdevReader(view);
      for (String name : users.keySet()) {
        Dir dir = net.dirOf(name, List.of());
        if (dir != null) {
          found.add(reader.netdev(name, dir, users.get(name)));
        }
      }
    }
    return found;
  }

  /**
   * Returns how often the netdev of each port has gained or lost its carrier, where that is shown.
   */
  public static ImmutableMap<PortId, Long> carrierChanges(Path root, List<RdmaPort> ports) {
    NetClass net = new NetClass(Sysfs.at(root));
    ImmutableMap.Builder<PortId, Long> changes = ImmutableMap.builder();
    for (RdmaPort port : ports) {
      Dir dir = port.netdevs().isEmpty() ? null : net.dirOf(port.netdevs().get(0), port.gids());
      Long count = dir == null ? null : dir.parse("carrier_changes", Fields::count);
      if (count != null) {
        changes.put(port.id(), count);
      }
    }
    return changes.build();
  }

  static boolean isDown(Dir netdev) {
    return NetdevSettings.isDown(operationalState(netdev), carrier(netdev));
  }

  private static Optional<String> operationalState(Dir dir) {
    return Optional.ofNullable(dir.parse("operstate", NetdevReader::state));
  }

  private static Optional<Boolean> carrier(Dir dir) {
    // This fails while the netdev is switched off.
    int carrier = Text.index(String.valueOf(dir.probeText("carrier")));
    return carrier < 0 ? Optional.empty() : Optional.of(carrier > 0);
  }

  private NetdevSettings netdev(String name, Dir dir, List<PortId> ports) {
    // Without a link the speed cannot be read, or is -1.
    int megabits = Text.index(String.valueOf(dir.probeText("speed")));
    return new NetdevSettings(
        name,
        ImmutableList.copyOf(ports),
        Values.number(dir, "mtu"),
        operationalState(dir),
        carrier(dir),
        Fields.optional(dir.parse("carrier_changes", Fields::count)),
        megabits > 0 ? OptionalLong.of(megabits * 1_000_000L) : OptionalLong.empty(),
        routes.stream()
            .filter(route -> route.netdev().equals(name) && route.isToSubnet())
            .map(Route::subnet)
            .distinct()
            .collect(toImmutableList()),
        arp(name));
  }

  private static String state(String text) {
    checkArgument(
        text.matches("unknown|notpresent|down|lowerlayerdown|testing|dormant|up"),
        "expected a state such as up, not \"%s\"",
        text);
    return text;
  }

  /** The kernel goes by the larger of a netdev's value and that for all. */
  private ImmutableMap<String, Integer> arp(String netdev) {
    Map<String, Integer> inForce = arpFiles(netdev);
    inForce.keySet().retainAll(arpForAll.keySet());
    inForce.replaceAll((file, own) -> Math.max(own, arpForAll.getOrDefault(file, own)));
    return ImmutableMap.copyOf(inForce);
  }

  private Map<String, Integer> arpFiles(String netdev) {
    Dir dir = ipv4 == null ? null : ipv4.child(netdev);
    Map<String, Integer> values = new LinkedHashMap<>();
    if (dir != null) {
      ARP_FILES.forEach(file -> Values.number(dir, file).ifPresent(n -> values.put(file, n)));
    }
    return values;
  }
}
