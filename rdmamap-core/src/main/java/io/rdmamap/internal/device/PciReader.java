package io.rdmamap.internal.device;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import io.rdmamap.internal.value.FunctionBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Reads PCI functions. */
public final class PciReader {
  private static final String VF_LINK = "virtfn";

  private final PciTree tree;
  private final Map<PciAddress, Map<PciAddress, Integer>> virtualFunctions = new HashMap<>();
  private final Map<PciAddress, PciFunction> read = new HashMap<>();

  public PciReader(Sysfs sysfs) {
    this(new PciTree(sysfs));
  }

  PciReader(PciTree tree) {
    this.tree = tree;
  }

  public Optional<PciFunction> function(PciAddress address) {
    return Optional.ofNullable(tree.find(address, null)).map(dir -> read(address, dir));
  }

  /** Returns the GPUs and other accelerators, by address. */
  public ImmutableList<PciFunction> gpus() {
    List<PciFunction> discrete = new ArrayList<>();
    List<PciFunction> integrated = new ArrayList<>();
    for (PciAddress address : tree.addresses()) {
      Dir dir = tree.find(address, null);
      PciModels.Gpu kind =
          dir == null
              ? PciModels.Gpu.NONE
              : PciModels.gpu(address, dir, Values.id(dir, "class").orElse(0));
      if (kind != PciModels.Gpu.NONE) {
        (kind == PciModels.Gpu.DISCRETE ? discrete : integrated).add(read(address, dir));
      }
    }
    return ImmutableList.copyOf(discrete.isEmpty() ? integrated : discrete);
  }

  PciFunction read(PciAddress address, @Nullable Dir dir) {
    PciFunction function = read.get(address);
    if (function == null) {
      FunctionBuilder builder = dir == null ? FunctionBuilder.of(address) : outline(address, dir);
      if (dir != null) {
        readAttributes(dir, builder);
        readRelations(dir, address, builder);
      }
      function = builder.build();
      read.put(address, function);
    }
    return function;
  }

  /** Reads what a function is and where it sits, which the kernel knows without asking it. */
  public static FunctionBuilder outline(PciAddress address, Dir dir) {
    FunctionBuilder function =
        FunctionBuilder.of(address)
            .vendorId(Values.id(dir, "vendor"))
            .deviceId(Values.id(dir, "device"))
            .subsystemVendorId(Values.id(dir, "subsystem_vendor"))
            .subsystemDeviceId(Values.id(dir, "subsystem_device"))
            .driver(Values.driver(dir));
    readPlace(dir, function);
    return function;
  }

  public static OptionalInt numaNode(Dir dir) {
    return Values.optional(dir.parse("numa_node", Parser.NUMA_NODE));
  }

  private static void readAttributes(Dir dir, FunctionBuilder function) {
    List<Integer> cpus = dir.parse("local_cpulist", Parser.CPU_LIST);
    function
        .numaNode(numaNode(dir))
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

  private static void readPlace(Dir dir, FunctionBuilder function) {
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

  private void readRelations(Dir dir, PciAddress address, FunctionBuilder function) {
    PciAddress physical = PciTree.addressOf(dir, "physfn");
    if (physical == null) {
      function.virtualFunctions(virtualFunctionsOf(address, dir).keySet());
      return;
    }
    function.physicalFunction(physical);
    Dir physicalDir = dir.child("physfn");
    if (physicalDir != null) {
      Dir inPlace = requireNonNull(tree.find(physical, physicalDir));
      function.virtualFunctionIndex(
          Values.optional(virtualFunctionsOf(physical, inPlace).get(address)));
    }
  }

  /** Returns a function's VFs with their indexes, by index. */
  private Map<PciAddress, Integer> virtualFunctionsOf(PciAddress address, Dir dir) {
    Map<PciAddress, Integer> found = virtualFunctions.get(address);
    if (found == null) {
      found = new LinkedHashMap<>();
      for (String index : dir.listAfter(VF_LINK)) {
        PciAddress vf = Text.index(index) < 0 ? null : PciTree.addressOf(dir, VF_LINK + index);
        if (vf != null) {
          found.put(vf, Text.index(index));
        }
      }
      virtualFunctions.put(address, found);
    }
    return found;
  }
}
