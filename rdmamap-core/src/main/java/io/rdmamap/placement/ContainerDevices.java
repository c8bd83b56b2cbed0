package io.rdmamap.placement;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.CharDevice.Kind;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.RdmaDevice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The device nodes that a container needs in order to use some RDMA devices. None is opened. */
public final class ContainerDevices {
  private final ImmutableList<RdmaDevice> devices;
  private final ImmutableSet<Kind> management;

  private ContainerDevices(ImmutableList<RdmaDevice> devices, ImmutableSet<Kind> management) {
    this.devices = devices;
    this.management = management;
  }

  /** Returns what verbs need of these devices: uverbs for each, and rdma_cm. */
  public static ContainerDevices of(Iterable<RdmaDevice> devices) {
    return new ContainerDevices(ImmutableList.copyOf(devices), ImmutableSet.of());
  }

  /**
   * Returns these needs with each port's umad, which tools such as {@code ibnetdiscover} use.
   * Whoever has it can send subnet management packets, so give it to no tenant.
   */
  public ContainerDevices withUmad() {
    return management.isEmpty() ? new ContainerDevices(devices, ImmutableSet.of(Kind.UMAD)) : this;
  }

  /**
   * Returns these needs with umad and issm, as a subnet manager has them. Opening issm marks a port
   * as the manager's.
   */
  public ContainerDevices withIssm() {
    return new ContainerDevices(devices, ImmutableSet.of(Kind.UMAD, Kind.ISSM));
  }

  /**
   * Returns whether verbs can find a device here: its uverbs node is in this root's {@code /dev}. A
   * container sees every device in sysfs, also those that it was not given. File permissions and
   * the device cgroup are not checked, since only opening the node would tell.
   */
  public static boolean isUsable(RdmaDevice device) {
    return device.charDevices().stream()
        .anyMatch(node -> node.kind() == Kind.UVERBS && node.isPresent());
  }

  static boolean hasVerbs(RdmaDevice device) {
    return device.charDevices().stream().anyMatch(node -> node.kind() == Kind.UVERBS);
  }

  /**
   * Returns the needed nodes that the kernel has, each once, with rdma_cm last. One that is not
   * {@linkplain CharDevice#isPresent in /dev} can still be made from its numbers.
   */
  public ImmutableList<CharDevice> nodes() {
    return devices.stream()
        .flatMap(device -> device.charDevices().stream())
        .filter(this::isNeeded)
        .distinct()
        .sorted(Comparator.comparing(node -> node.kind() == Kind.RDMA_CM))
        .collect(toImmutableList());
  }

  private boolean isNeeded(CharDevice node) {
    return node.kind() == Kind.UVERBS
        || node.kind() == Kind.RDMA_CM
        || management.contains(node.kind());
  }

  /**
   * Returns the needed nodes that the kernel or {@code /dev} lacks. Only InfiniBand ports are
   * expected to have umad and issm. Verbs work without any but uverbs.
   */
  public ImmutableList<MissingNode> missing() {
    List<MissingNode> missing = new ArrayList<>();
    for (RdmaDevice device : devices) {
      for (CharDevice node : device.charDevices()) {
        if (isNeeded(node) && !node.isPresent()) {
          Optional<String> owner =
              Optional.of(device.name()).filter(name -> node.kind() != Kind.RDMA_CM);
          missing.add(new MissingNode(node.kind(), owner, node.port(), Optional.of(node)));
        }
      }
      if (!hasOnFunction(device, Kind.UVERBS)) {
        missing.add(unregistered(Kind.UVERBS, device, OptionalInt.empty()));
      }
      for (Kind kind : management) {
        if (!hasOnFunction(device, kind)) {
          device.ports().stream()
              .filter(port -> port.linkLayer().equals(LinkLayer.INFINIBAND))
              .forEach(
                  port -> missing.add(unregistered(kind, device, OptionalInt.of(port.number()))));
        }
      }
    }
    if (!devices.isEmpty() && nodes().stream().noneMatch(node -> node.kind() == Kind.RDMA_CM)) {
      missing.add(
          new MissingNode(Kind.RDMA_CM, Optional.empty(), OptionalInt.empty(), Optional.empty()));
    }
    return missing.stream().distinct().collect(toImmutableList());
  }

  /** ConnectX-8 splits one function into a device for verbs and one for subnet management. */
  private boolean hasOnFunction(RdmaDevice device, Kind kind) {
    return devices.stream()
        .filter(
            other ->
                other.name().equals(device.name())
                    || (device.pciAddress().isPresent()
                        && other.pciAddress().equals(device.pciAddress())))
        .flatMap(other -> other.charDevices().stream())
        .anyMatch(node -> node.kind() == kind);
  }

  private static MissingNode unregistered(Kind kind, RdmaDevice device, OptionalInt port) {
    return new MissingNode(kind, Optional.of(device.name()), port, Optional.empty());
  }
}
