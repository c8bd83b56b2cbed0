package io.rdmamap.internal.device;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rdmamap.device.PciAddress;
import io.rdmamap.internal.fs.Dir;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each port of an mlx5 device in switchdev mode stands for. The driver gives each PCI function
 * a run of ports: the function itself, every VF and sub-function that it could have, and last its
 * uplink. One device may hold the runs of all of a card's functions. Each then has its uplink (a
 * multiport switch, as for the planes of a ConnectX-8), unless they are bonded, when only the first
 * has.
 */
public final class Eswitch {
  private static final String UPLINK = "";

  /** A function, with its netdevs by what they represent: vf1 for pf0vf1, nothing for p0. */
  private record Function(ListMultimap<String, String> netdevs, int leastPorts) {
    static Function at(@Nullable Dir function) {
      ListMultimap<String, String> netdevs = netdevsOf(function);
      int represented = (int) netdevs.keySet().stream().filter(key -> key.startsWith("vf")).count();
      int possible = function == null ? 0 : Values.number(function, "sriov_totalvfs").orElse(0);
      return new Function(netdevs, Math.max(represented, possible) + 2);
    }

    /** A DPU puts a port of its own between the function's and the VFs'. */
    List<String> representors(int offset) {
      return netdevs.get(
          offset == 0 ? "hpf" : "vf" + (offset - (netdevs.containsKey("hpf") ? 2 : 1)));
    }
  }

  private final List<Integer> uplinks = new ArrayList<>();
  private final ListMultimap<Integer, String> netdevs = ArrayListMultimap.create();

  /**
   * Lays out a device's ports.
   *
   * @param bonded the other functions whose uplinks the adapter merges with the device's own
   * @param withGids the ports that have GIDs: some vendors' drivers let an uplink carry RoCE, and
   *     put it first
   */
  Eswitch(DeviceDir device, List<Dir> bonded, List<Integer> withGids) {
    int ports = device.portNumbers().size();
    Function own = Function.at(device.hardware().parent());
    List<Function> functions = new ArrayList<>(List.of(own));
    if (!bonded.isEmpty() || own.leastPorts != ports) {
      (bonded.isEmpty() ? peers(device.hardware().pci()) : bonded)
          .forEach(peer -> functions.add(Function.at(peer)));
    }
    // A container is not shown the bond, but the number of ports fits only one of the layouts.
    boolean mayBeBonded = !bonded.isEmpty() || own.netdevs.isEmpty();
    if (!(bonded.isEmpty() && layOut(device, functions, false))
        && !(mayBeBonded && layOut(device, functions, true))) {
      addRun(device.portNumbers(), own, true);
    }
    if (!withGids.isEmpty()) {
      uplinks.forEach(netdevs::removeAll);
      uplinks.clear();
      uplinks.addAll(withGids);
      for (int i = 0; i < withGids.size(); i++) {
        netdevs.replaceValues(
            withGids.get(i),
            i < functions.size() ? functions.get(i).netdevs.get(UPLINK) : List.of());
      }
    }
  }

  /** Returns false if the ports cannot be shared out among these functions. */
  private boolean layOut(DeviceDir device, List<Function> functions, boolean oneUplink) {
    List<Integer> numbers = device.portNumbers();
    int count = functions.size();
    int all = numbers.size() + (oneUplink ? count - 1 : 0);
    // Sysfs does not show how many sub-functions there could be, so each is given as many.
    int spare = all - functions.stream().mapToInt(Function::leastPorts).sum();
    // On a DPU the VFs are its host's, and their number is not shown either.
    boolean alike = spare < 0;
    if ((alike ? all : spare) % count != 0 || all < 2 * count) {
      return false;
    }
    int from = 0;
    for (Function function : functions) {
      boolean hasUplink = from == 0 || !oneUplink;
      int size = (alike ? all / count : function.leastPorts + spare / count) - (hasUplink ? 0 : 1);
      addRun(numbers.subList(from, from + size), function, hasUplink);
      from += size;
    }
    return true;
  }

  private void addRun(List<Integer> numbers, Function function, boolean hasUplink) {
    for (int i = 0; i < numbers.size(); i++) {
      if (hasUplink && i == numbers.size() - 1) {
        uplinks.add(numbers.get(i));
        netdevs.putAll(numbers.get(i), function.netdevs.get(UPLINK));
      } else {
        netdevs.putAll(numbers.get(i), function.representors(i));
      }
    }
  }

  /** Returns the card's other physical functions of the same model that have no RDMA device. */
  public static List<Dir> peers(@Nullable Dir own) {
    PciAddress address = own == null ? null : PciAddress.tryParse(own.name()).orElse(null);
    List<Dir> peers = new ArrayList<>();
    if (own != null && address != null) {
      for (String name : own.parent().list()) {
        PciAddress other = PciAddress.tryParse(name).orElse(address);
        Dir peer =
            other.slot().equals(address.slot()) && !other.equals(address)
                ? own.parent().probe(name)
                : null;
        if (peer != null
            && !peer.has("physfn")
            && Devices.namesUnder(peer).isEmpty()
            && Values.id(peer, "device").equals(Values.id(own, "device"))) {
          peers.add(peer);
        }
      }
    }
    return peers;
  }

  private static ListMultimap<String, String> netdevsOf(@Nullable Dir function) {
    ListMultimap<String, String> found = ArrayListMultimap.create();
    Dir net = function == null ? null : function.child("net");
    if (net != null) {
      for (String name : net.list()) {
        Dir dir = net.probe(name);
        String port = dir == null ? null : dir.probeText("phys_port_name");
        if (port == null || !port.contains("pf")) {
          found.put(UPLINK, name);
        } else {
          String rest = port.replaceFirst(".*?pf\\d+", "");
          found.put(rest.isEmpty() ? "hpf" : rest, name);
        }
      }
    }
    return found;
  }

  /** Returns the netdevs of a device's own function that lead to a cable. */
  static List<String> uplinkNetdevs(DeviceDir device) {
    return netdevsOf(device.hardware().parent()).get(UPLINK);
  }

  boolean isUplink(int port) {
    return uplinks.contains(port);
  }

  List<String> netdevs(int port) {
    return netdevs.get(port);
  }
}
