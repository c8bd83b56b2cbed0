package io.rdmamap.internal.device;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.rdmamap.device.Bond;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortRole;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides what the ports of one device are. It looks only under that device, its function and its
 * netdevs, so the answer is the same under any filter. Each test begins with what costs no firmware
 * command, and an ordinary port needs none.
 */
public final class PortRoles {
  private static final String MLX5 = "mlx5_core";

  /** The ConnectX-7 boards that lead to the NVSwitches of a B200 and a B300 node. */
  private static final Set<String> INTERNAL_BOARDS = Set.of("MT_0000001121", "NVD0000000079");

  /** A plane has neither a connection manager (bit 16) nor, like its parent, planes (bit 10). */
  private static final long NEVER_ON_A_PLANE = 1 << 16 | 1 << 10;

  private final DeviceDir device;
  private final @Nullable String driver;
  private final PortNetdevs netdevs;
  private final BondReader bonds;

  /** Null unless the device is in switchdev mode. */
  private final @Nullable Eswitch eswitch;

  private final @Nullable String board;

  PortRoles(DeviceDir device, PortNetdevs netdevs, NetClass net) {
    this.device = device;
    this.driver = device.driver();
    this.netdevs = netdevs;
    this.bonds = new BondReader(net);
    this.eswitch = mayBeMlx5() && device.portNumbers().size() > 1 ? findEswitch(net) : null;
    this.board = mayBeMlx5() ? device.dir().text("board_id") : null;
  }

  public static PortRoles of(DeviceDir device, Sysfs sysfs) {
    return new PortNetdevs(new NetClass(sysfs)).roles(device);
  }

  /** A copied tree may not show the driver. */
  private boolean mayBeMlx5() {
    return driver == null || driver.equals(MLX5);
  }

  public PortRole role(int number, Dir port) {
    if (isSoftware()) {
      return PortRole.SOFTWARE;
    } else if (board != null && INTERNAL_BOARDS.contains(board)) {
      return PortRole.INTERNAL;
    } else if (eswitch != null) {
      return eswitch.isUplink(number) ? PortRole.UPLINK : PortRole.REPRESENTOR;
    } else if (isPlane(port)) {
      return PortRole.PLANE;
    } else if (isVirtual()) {
      return PortRole.VIRTUAL_FUNCTION;
    }
    return mergedMembers(bondName(number, port)) > 1 ? PortRole.BOND : PortRole.PHYSICAL;
  }

  /** Reads the bond that a port's netdev is, or is a member of. */
  public @Nullable Bond bond(int number, Dir port) {
    String name = bondName(number, port);
    // Two cards in switchdev mode can be bonded too, but each uplink is then one cable.
    boolean apart = eswitch != null && mergedMembers(name) < 2;
    return name == null || apart ? null : bonds.read(name);
  }

  /** Returns whether the PF's port counts this port's traffic as well as its own. */
  public boolean isCountedByParent(Dir port) {
    // mlx4 hands an InfiniBand PF's query to the agent of the whole physical port.
    return "mlx4_core".equals(driver)
        && isVirtual()
        && DeviceReader.linkLayer(port).equals(LinkLayer.INFINIBAND);
  }

  /** Returns whether the driver reports one rate, whatever the link is. */
  public boolean hasMadeUpRate() {
    return "efa".equals(driver);
  }

  /** Returns the board ID, without reading it a second time. */
  @Nullable String boardId() {
    return mayBeMlx5() ? board : device.dir().text("board_id");
  }

  @Nullable Eswitch eswitch() {
    return eswitch;
  }

  private boolean isSoftware() {
    return "rxe".equals(driver) || "siw".equals(driver);
  }

  private boolean isVirtual() {
    String auxiliary = device.hardware().auxiliaryId();
    return device.physicalFunction() != null || (auxiliary != null && auxiliary.contains(".sf."));
  }

  private boolean isPlane(Dir port) {
    if (!mayBeMlx5()
        || Devices.namesUnder(device.hardware().parent()).size() < 2
        || DeviceReader.linkLayer(port).equals(LinkLayer.ETHERNET)) {
      return false;
    }
    Long mask = port.parse("cap_mask", Parser.UNSIGNED);
    return (mask == null ? device.portNumbers().size() > 1 : (mask & NEVER_ON_A_PLANE) == 0)
        && !port.has("hw_counters");
  }

  private @Nullable Eswitch findEswitch(NetClass net) {
    List<Integer> numbers = device.portNumbers();
    // Only in switchdev mode does mlx5 count for the device. A container is shown no counters, but
    // no other adapter has so many ports without GIDs.
    boolean deviceCounts = device.dir().has("hw_counters");
    if (!deviceCounts && (driver == null || numbers.size() < 3)) {
      return null;
    }
    Dir ports = device.dir().probe("ports");
    List<Integer> withGids = new ArrayList<>();
    List<Dir> without = new ArrayList<>();
    for (int number : numbers) {
      Dir port = ports == null ? null : ports.probe(Integer.toString(number));
      Dir table = port == null ? null : port.probe("gids");
      if (table != null && isInUse(table)) {
        withGids.add(number);
      } else if (port != null && (table != null || (driver != null && deviceCounts))) {
        // Some ways of copying drop empty folders.
        without.add(port);
      }
    }
    // One port that cannot be read must not change the roles of the others.
    if (Lists.reverse(without).stream()
        .map(DeviceReader::linkLayer)
        .filter(layer -> !layer.equals(LinkLayer.UNKNOWN))
        .limit(1)
        .noneMatch(LinkLayer.ETHERNET::equals)) {
      return null;
    }
    return new Eswitch(device, bondedFunctions(net), withGids);
  }

  /** Only on mlx5 does a table of empty slots tell: mlx4 has device counters and two ports too. */
  private boolean isInUse(Dir gids) {
    for (String slot : gids.list()) {
      String gid = driver == null ? null : gids.probeText(slot);
      if (gid == null || !CharMatcher.anyOf("0:").matchesAllOf(gid)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the functions whose uplinks the adapter merges with this device's own. */
  private List<Dir> bondedFunctions(NetClass net) {
    List<String> own = Eswitch.uplinkNetdevs(device);
    String bond = own.isEmpty() ? null : bonds.bondOf(own.get(0));
    List<Dir> functions = new ArrayList<>();
    for (String member : bond == null ? List.<String>of() : netdevs.aggregated(device, bond)) {
      Dir dir = own.contains(member) ? null : net.dir(member);
      Dir function = dir == null ? null : dir.probe("device");
      if (function != null) {
        functions.add(function);
      }
    }
    functions.sort(Comparator.comparing(Dir::name));
    return functions;
  }

  private int mergedMembers(@Nullable String bond) {
    return bond == null ? 0 : netdevs.aggregated(device, bond).size();
  }

  private @Nullable String bondName(int number, Dir port) {
    Iterable<String> names =
        isSoftware()
            ? Iterables.limit(netdevs.bound(device, number, port), 1)
            : netdevs.own(device, number);
    for (String name : names) {
      String bond = bonds.bondOf(name);
      // A software device on one member carries only that member.
      if (bond != null && (bond.equals(name) || !isSoftware())) {
        return bond;
      }
    }
    return null;
  }
}
