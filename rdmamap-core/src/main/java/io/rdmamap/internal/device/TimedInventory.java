package io.rdmamap.internal.device;

import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.deadline.NoAnswerException;
import io.rdmamap.internal.deadline.Round;
import io.rdmamap.internal.deadline.Timekeeper;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.PortBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Reads whole devices side by side under a deadline. */
public final class TimedInventory {
  private final Devices listed;

  /** A reader serves one thread at a time, and keeps what devices share, such as a PF's VFs. */
  private final Queue<DeviceReader> idle = new ConcurrentLinkedQueue<>();

  private TimedInventory(Devices listed) {
    this.listed = listed;
  }

  /** As {@link DeviceReader#read}, but a device that does not answer has only its outline. */
  public static Inventory read(Devices devices, List<DeviceDir> chosen, Timekeeper keeper) {
    TimedInventory timed = new TimedInventory(devices);
    Map<String, Supplier<Inventory>> reads = new LinkedHashMap<>();
    for (DeviceDir device : chosen) {
      reads.put(device.path(), () -> timed.read(device.name()));
    }
    Round<Inventory> round = keeper.startRepeatable(reads);
    List<RdmaDevice> found = new ArrayList<>();
    Set<Problem> problems = new LinkedHashSet<>(devices.sysfs().problems());
    for (DeviceDir device : chosen) {
      try {
        Inventory one = round.get(device.path());
        found.addAll(one.devices());
        one.problems().forEach(problem -> problems.add(withOwner(problem, devices)));
      } catch (NoAnswerException e) {
        found.add(outline(device));
        problems.add(e.at(device.path()));
      }
    }
    return Inventory.of(found, problems);
  }

  private Inventory read(String name) {
    DeviceReader reader = idle.poll();
    reader = reader != null ? reader : new DeviceReader(listed.anew());
    Inventory inventory = reader.readNext(name);
    // One that went round a hung file remembers it as absent.
    if (inventory.problems().stream().noneMatch(p -> p.kind() == Problem.Kind.TIMED_OUT)) {
      idle.add(reader);
    }
    return inventory;
  }

  /** Every IPoIB port looks at every netdev's address, but a hung one is its own adapter's. */
  private static Problem withOwner(Problem problem, Devices devices) {
    if (problem.kind() != Problem.Kind.TIMED_OUT
        || problem.aspect() != Problem.Aspect.NETDEVS
        || problem.device().isPresent()
        || problem.item().isEmpty()) {
      return problem;
    }
    List<String> owners = new NetdevMapper(devices).hardwareDevices(problem.item().get());
    return owners.size() != 1
        ? problem
        : Problem.of(problem.kind(), problem.path(), problem.message()).withDevice(owners.get(0));
  }

  /** Folders and links alone, which the kernel serves without the driver. */
  private static RdmaDevice outline(DeviceDir device) {
    PciFunction function = device.pciOutline();
    DeviceBuilder outline =
        DeviceBuilder.of(device.name())
            .ports(device.ports().keySet().stream().map(id -> PortBuilder.of(id).build()).toList());
    if (function != null) {
      outline
          .driver(device.driver())
          .auxiliaryId(device.hardware().auxiliaryId())
          .pciFunction(function);
    }
    return outline.build();
  }
}
