package io.rdmamap.internal.device;

import io.rdmamap.device.PciAddress;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds PCI functions' folders, also in a copy whose links were replaced by what they led to. */
public final class PciTree {
  private static final int DEEPEST = 32;

  private final Sysfs sysfs;
  private @Nullable Map<PciAddress, Dir> walked;
  private @Nullable Map<String, @Nullable Dir> holders;

  public PciTree(Sysfs sysfs) {
    this.sysfs = sysfs;
  }

  /** Returns the address that an entry such as {@code device} or {@code physfn} stands for. */
  public static @Nullable PciAddress addressOf(Dir holder, String entry) {
    String name = holder.linkName(entry);
    if (name == null) {
      Dir flattened = holder.probe(entry);
      name = flattened == null ? null : Values.uevent(flattened, "PCI_SLOT_NAME");
    }
    return name == null ? null : PciAddress.tryParse(name).orElse(null);
  }

  /** Returns a function's folder: in its true place under its bridges, if the tree has that. */
  public @Nullable Dir find(PciAddress address, @Nullable Dir candidate) {
    if (candidate != null && isInPlace(candidate)) {
      return candidate;
    }
    Dir bus = sysfs.dir("bus/pci/devices");
    Dir listed = bus == null ? null : bus.child(address.toString());
    if (listed != null && isInPlace(listed)) {
      return listed;
    }
    Dir found = walk().get(address);
    return found != null ? found : candidate != null ? candidate : listed;
  }

  /** Returns the function that a sub-function is part of. */
  @Nullable Dir ownerOf(String auxiliaryId) {
    for (Dir function : walk().values()) {
      if (function.probe(auxiliaryId) != null) {
        return function;
      }
    }
    return null;
  }

  /** Returns the function whose folder holds an RDMA device of this name. */
  @Nullable Dir holderOf(String device) {
    if (holders == null) {
      holders = new HashMap<>();
      Dir bus = sysfs.dir("bus/pci/devices");
      for (PciAddress address : addresses()) {
        // Another function's dangling link is no problem of this device.
        Dir function = bus == null ? walk().get(address) : bus.probe(address.toString());
        for (String name : Devices.namesUnder(function)) {
          holders.put(name, find(address, function));
        }
      }
    }
    return holders.get(device);
  }

  /** Returns the address of every function, ascending. */
  public NavigableSet<PciAddress> addresses() {
    Dir bus = sysfs.dir("bus/pci/devices");
    if (bus == null) {
      return new TreeSet<>(walk().keySet());
    }
    NavigableSet<PciAddress> addresses = new TreeSet<>();
    bus.list().forEach(name -> PciAddress.tryParse(name).ifPresent(addresses::add));
    return addresses;
  }

  private static boolean isInPlace(Dir function) {
    return isPciLevel(function.parent().name()) && PciAddress.tryParse(function.name()).isPresent();
  }

  static boolean isHostBridge(String name) {
    return name.startsWith("pci") && name.indexOf(':') == name.length() - 3;
  }

  private static boolean isPciLevel(String name) {
    return isHostBridge(name) || PciAddress.tryParse(name).isPresent();
  }

  private Map<PciAddress, Dir> walk() {
    if (walked == null) {
      walked = new TreeMap<>();
      Dir devices = sysfs.dir("devices");
      if (devices != null) {
        walk(devices, walked, 0);
      }
    }
    return walked;
  }

  private static void walk(Dir dir, Map<PciAddress, Dir> found, int depth) {
    for (String name : dir.list()) {
      Dir child =
          depth < DEEPEST && isPciLevel(name) && dir.linkName(name) == null
              ? dir.probe(name)
              : null;
      if (child != null) {
        PciAddress.tryParse(name).ifPresent(address -> found.put(address, child));
        walk(child, found, depth + 1);
      }
    }
  }
}
