package io.rdmamap.internal.settings;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.device.PciReader;
import io.rdmamap.internal.device.PciTree;
import io.rdmamap.internal.device.Values;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import io.rdmamap.settings.PciSettings;
import io.rdmamap.settings.PciSettings.Kind;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the adapters, the GPUs and the bridges above them. */
public final class PciSettingsReader {
  private static final int NETWORK_CLASS = 0x02;

  /** InfiniBand controllers, by the present class and by the old one. */
  private static final ImmutableSet<Integer> INFINIBAND = ImmutableSet.of(0x0207, 0x0c06);

  private final PciTree tree;
  private final PciReader reader;
  private final Map<PciAddress, PciSettings> found = new TreeMap<>();

  private PciSettingsReader(Sysfs sysfs) {
    this.tree = new PciTree(sysfs);
    this.reader = new PciReader(sysfs);
  }

  static Collection<PciSettings> read(Sysfs sysfs, List<RdmaDevice> devices) {
    PciSettingsReader pci = new PciSettingsReader(sysfs);
    List<PciFunction> adapters = devices.stream().flatMap(d -> d.pciFunction().stream()).toList();
    adapters.forEach(adapter -> pci.add(Kind.ADAPTER, adapter));
    pci.reader.gpus().forEach(gpu -> pci.add(Kind.GPU, gpu));
    for (PciAddress address :
        withoutDevice(sysfs, Lists.transform(adapters, PciFunction::address))) {
      pci.reader.function(address).ifPresent(each -> pci.add(Kind.ADAPTER_WITHOUT_DEVICE, each));
    }
    return pci.found.values();
  }

  /** Returns the physical functions that could have an RDMA device, and have none. */
  public static List<PciAddress> withoutDevice(Sysfs sysfs, List<PciAddress> working) {
    PciTree tree = new PciTree(sysfs);
    Set<PciAddress> taken = new HashSet<>(working);
    Set<Model> models = new HashSet<>();
    for (PciAddress address : working) {
      Dir dir = tree.find(address, null);
      PciAddress physical = dir == null ? null : PciTree.addressOf(dir, "physfn");
      if (physical != null) {
        taken.add(physical);
      } else if (dir != null) {
        models.add(Model.of(dir));
      }
    }
    List<PciAddress> without = new ArrayList<>();
    for (PciAddress address : tree.addresses()) {
      Dir dir = taken.contains(address) ? null : tree.find(address, null);
      int type = dir == null ? 0 : Values.id(dir, "class").orElse(0) >> 8;
      if (dir != null
          && isNetwork(type)
          && !mayHaveDevice(sysfs, dir)
          && Model.of(dir).doesRdma(type, models)) {
        without.add(address);
      }
    }
    return without;
  }

  static boolean isNetwork(int type) {
    return type >> 8 == NETWORK_CLASS || INFINIBAND.contains(type);
  }

  /** An empty folder is what a device in another namespace leaves. A VF comes and goes. */
  static boolean mayHaveDevice(Sysfs sysfs, Dir function) {
    try {
      List<String> entries = function.listOrThrow();
      Dir devices = function.resolveDir("infiniband");
      return entries.contains("physfn")
          || (devices != null
              && (!devices.listOrThrow().isEmpty()
                  || SettingsReader.namespaceMode(sysfs) != NamespaceMode.SHARED));
    } catch (IOException e) {
      function.report("infiniband", e);
      return true;
    }
  }

  private record Model(int vendor, int id) {
    static Model of(Dir dir) {
      return new Model(Values.id(dir, "vendor").orElse(0), Values.id(dir, "device").orElse(0));
    }

    /** Broadcom's and Intel's IDs do not say whether RDMA is on, so those go by a working twin. */
    boolean doesRdma(int type, Set<Model> working) {
      return (id != 0 && working.contains(this))
          || switch (vendor) {
            // From 0xc000 up are switch chips, and 0x2100 is ConnectX-8's second path to memory.
            case 0x15b3 -> id < 0xc000 && id != 0x2100;
            case 0x1d0f -> id >> 4 == 0xefa;
            case 0x8086 -> id == 0x24f0; // Omni-Path.
            default -> INFINIBAND.contains(type);
          };
    }
  }

  private void add(Kind kind, PciFunction function) {
    if (found.containsKey(function.address())) {
      return;
    }
    found.put(function.address(), settings(kind, function, tree.find(function.address(), null)));
    for (PciAddress bridge : function.bridges()) {
      reader.function(bridge).ifPresent(above -> add(Kind.BRIDGE, above));
    }
  }

  private static PciSettings settings(Kind kind, PciFunction function, @Nullable Dir dir) {
    OptionalInt none = OptionalInt.empty();
    if (dir == null) {
      return new PciSettings(kind, function, none, none, none, Optional.empty(), none);
    }
    int group = Text.index(String.valueOf(dir.linkName("iommu_group")));
    return new PciSettings(
        kind,
        function,
        Values.id(dir, "class"),
        kind == Kind.BRIDGE ? none : Values.number(dir, "sriov_totalvfs"),
        group < 0 ? none : OptionalInt.of(group),
        // A copy of the devices alone has the link, and not the group.
        Optional.ofNullable(dir.probe("iommu_group")).map(folder -> folder.text("type")),
        kind == Kind.BRIDGE ? acsControl(dir) : none);
  }

  private static OptionalInt acsControl(Dir bridge) {
    try {
      return AccessControl.read(bridge);
    } catch (NoSuchFileException e) {
      return OptionalInt.empty();
    } catch (IOException e) {
      bridge.attribute(AccessControl.FILE).report(e);
      return OptionalInt.empty();
    }
  }
}
