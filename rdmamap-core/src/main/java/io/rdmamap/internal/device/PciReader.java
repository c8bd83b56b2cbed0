package io.rdmamap.internal.device;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads PCI functions. */
public final class PciReader {
  private static final String VF_LINK = "virtfn";

  private final PciTree tree;
  private final Map<PciAddress, SortedMap<Integer, PciAddress>> virtualFunctions = new TreeMap<>();
  private final Map<PciAddress, PciFunction> read = new TreeMap<>();

  /** Creates a reader for one look at a root. */
  public PciReader(Sysfs sysfs) {
    this(new PciTree(sysfs));
  }

  PciReader(PciTree tree) {
    this.tree = tree;
  }

  /** Returns the function at an address. */
  public Optional<PciFunction> function(PciAddress address) {
    return Optional.ofNullable(tree.find(address, null)).map(dir -> read(address, dir));
  }

  /** Returns the GPUs and other accelerators, by address. */
  public ImmutableList<PciFunction> gpus() {
    List<PciFunction> discrete = new ArrayList<>();
    List<PciFunction> integrated = new ArrayList<>();
    for (PciAddress address : tree.addresses()) {
      Dir dir = tree.find(address, null);
      PciModels.Gpu kind = dir == null ? PciModels.Gpu.NONE : PciModels.gpu(address, dir);
      if (kind != PciModels.Gpu.NONE) {
        (kind == PciModels.Gpu.DISCRETE ? discrete : integrated).add(read(address, dir));
      }
    }
    return ImmutableList.copyOf(discrete.isEmpty() ? integrated : discrete);
  }

  PciFunction read(PciAddress address, @Nullable Dir dir) {
    PciFunction function = read.get(address);
    if (function == null) {
      PciFunction.Builder builder =
          dir == null ? PciFunction.builder(address) : outline(address, dir);
      if (dir != null) {
        readAttributes(dir, builder);
        readRelations(address, dir, builder);
      }
      function = builder.build();
      read.put(address, function);
    }
    return function;
  }

  /** Returns whether the function in a folder, of this PCI class, is a GPU that jobs run on. */
  public static boolean isDiscreteGpu(PciAddress address, Dir dir, int classCode) {
    return PciModels.gpu(address, dir, classCode) == PciModels.Gpu.DISCRETE;
  }

  /** Reads what a function is and where it sits, which the kernel knows without asking it. */
  public static PciFunction.Builder outline(PciAddress address, Dir dir) {
    PciFunction.Builder function =
        PciFunction.builder(address)
            .vendorId(Values.id(dir, "vendor"))
            .deviceId(Values.id(dir, "device"))
            .subsystemVendorId(Values.id(dir, "subsystem_vendor"))
            .subsystemDeviceId(Values.id(dir, "subsystem_device"))
            .driver(Values.driver(dir));
    readPlace(dir, function);
    return function;
  }

  private static void readAttributes(Dir dir, PciFunction.Builder function) {
    List<Integer> cpus = dir.parse("local_cpulist", Parser.CPU_LIST);
    function
        .numaNode(Values.optional(dir.parse("numa_node", Parser.NUMA_NODE)))
        .localCpus(cpus == null ? List.of() : cpus)
        .currentLink(link(dir, "current"))
        .maximumLink(link(dir, "max"));
  }

  private static @Nullable PciLink link(Dir dir, String which) {
    Double speed = dir.parse(which + "_link_speed", Parser.LINK_SPEED);
    if (speed == null || speed == 0) {
      return null;
    }
    // A function with no link of its own reports a width of 0 or of all ones.
    int lanes = Values.number(dir, which + "_link_width").orElse(0);
    return lanes > 0 && lanes <= 32 ? new PciLink(speed, lanes) : null;
  }

  private static void readPlace(Dir dir, PciFunction.Builder function) {
    Deque<PciAddress> bridges = new ArrayDeque<>();
    List<Dir> folders = new ArrayList<>();
    Dir above = dir.parent();
    for (; PciAddress.tryParse(above.name()).isPresent(); above = above.parent()) {
      bridges.addFirst(PciAddress.parse(above.name()));
      folders.add(0, above);
    }
    if (PciTree.isHostBridge(above.name())) {
      function
          .hostBridge(above.name())
          .bridges(bridges)
          .innerBridges(PciModels.innerBridges(folders));
    }
  }

  private void readRelations(PciAddress address, Dir dir, PciFunction.Builder function) {
    PciAddress physical = PciTree.addressOf(dir, "physfn");
    if (physical == null) {
      function.virtualFunctions(virtualFunctionsOf(address, dir).values());
      return;
    }
    function.physicalFunction(physical);
    Dir physicalDir = dir.child("physfn");
    if (physicalDir != null) {
      for (Map.Entry<Integer, PciAddress> vf :
          virtualFunctionsOf(physical, requireNonNull(tree.find(physical, physicalDir)))
              .entrySet()) {
        if (vf.getValue().compareTo(address) == 0) {
          function.virtualFunctionIndex(OptionalInt.of(vf.getKey()));
        }
      }
    }
  }

  private SortedMap<Integer, PciAddress> virtualFunctionsOf(PciAddress address, Dir dir) {
    SortedMap<Integer, PciAddress> found = virtualFunctions.get(address);
    if (found == null) {
      found = new TreeMap<>();
      for (String name : dir.list()) {
        int index = name.startsWith(VF_LINK) ? Text.index(name.substring(VF_LINK.length())) : -1;
        PciAddress vf = index < 0 ? null : PciTree.addressOf(dir, name);
        if (vf != null) {
          found.put(index, vf);
        }
      }
      virtualFunctions.put(address, found);
    }
    return found;
  }
}
