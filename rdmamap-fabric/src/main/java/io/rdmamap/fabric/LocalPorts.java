package io.rdmamap.fabric;

import static io.rdmamap.device.Problem.Kind.FAILED;
import static io.rdmamap.device.Problem.Kind.UNSUPPORTED;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.fabric.internal.MadTransport;
import io.rdmamap.fabric.internal.NodeRecord;
import io.rdmamap.internal.direct.PortAddressing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Chooses the ports of this host through which to ask. */
final class LocalPorts {
  private LocalPorts() {}

  /** Returns the InfiniBand ports, up or down, that lead out of the host. */
  static List<RdmaPort> infiniBand(Inventory inventory) {
    List<RdmaPort> all =
        inventory.devices().stream()
            // Omni-Path calls its link layer InfiniBand, but has other datagrams.
            .filter(device -> !device.driver().equals(Optional.of("hfi1")))
            .flatMap(device -> device.ports().stream())
            .filter(port -> isInfiniBand(port) && !port.role().isView())
            .toList();
    List<RdmaPort> own =
        all.stream()
            .filter(port -> port.role() != PortRole.VIRTUAL_FUNCTION)
            .filter(port -> port.role() != PortRole.INTERNAL)
            .toList();
    return own.isEmpty() ? all : own;
  }

  private static boolean isInfiniBand(RdmaPort port) {
    return port.linkLayer().equals(LinkLayer.INFINIBAND)
        || (port.linkLayer().equals(LinkLayer.UNKNOWN) && port.smLid().orElse(0) != 0);
  }

  /**
   * Returns a subnet for each active port, as if no two shared one, and adds why others failed. If
   * there is no subnet there is a problem.
   */
  static List<Subnet> attach(RdmaHost host, MadTransport transport, Collection<Problem> problems) {
    Inventory inventory = host.inventory();
    inventory.problems().stream()
        .filter(it -> it.aspect() == Problem.Aspect.DEVICE || it.aspect() == Problem.Aspect.PORTS)
        .forEach(problems::add);
    List<RdmaPort> ports = infiniBand(inventory);
    Map<RdmaPort, Supplier<PortAddressing>> usable = new LinkedHashMap<>();
    for (RdmaPort port : ports) {
      int manager = port.smLid().orElse(0);
      if (port.state().equals(PortState.UNKNOWN) || (port.isActive() && port.smLid().isEmpty())) {
        problems.add(
            Subnet.problem(FAILED, port.id(), "its state or its manager's LID could not be read"));
      } else if (port.isActive() && NodeRecord.isUnicast(manager)) {
        Supplier<PortAddressing> read =
            () -> PortAddressing.read(host.root(), host.filter(), port.id());
        String name = PortAddressing.readName(port.id());
        usable.put(port, host.deadline().map(deadline -> deadline.start(name, read)).orElse(read));
      } else if (!port.state().equals(PortState.DOWN)) {
        String why =
            "no subnet manager has configured this port; check that one, such as opensm, is running";
        problems.add(Subnet.problem(FAILED, port.id(), why));
      }
    }
    List<Subnet> subnets = new ArrayList<>();
    usable.forEach(
        (port, read) -> {
          RdmaDevice device = inventory.device(port.id().device()).orElseThrow();
          try {
            PortAddressing addressing = read.get();
            var channel = transport.attach(MadTransport.Port.of(device, port.number()));
            subnets.add(new Subnet(channel, addressing, port.smLid().orElseThrow(), List.of(port)));
          } catch (RdmaException e) {
            problems.add(Subnet.problem(e.kind(), port.id(), String.valueOf(e.getMessage())));
          }
        });
    if (subnets.isEmpty() && problems.isEmpty()) {
      problems.add(
          Problem.of(ports.isEmpty() ? UNSUPPORTED : FAILED, "fabric", whyNone(inventory, ports))
              .withAspect(Problem.Aspect.FABRIC));
    }
    return subnets;
  }

  private static String whyNone(Inventory inventory, List<RdmaPort> infiniBand) {
    if (!infiniBand.isEmpty()) {
      return "every InfiniBand port of this host is down";
    } else if (inventory.ports().isEmpty()) {
      return "this host has no RDMA device, and so no InfiniBand port to ask through";
    }
    return "this host has no InfiniBand port. RoCE, iWARP, EFA and Omni-Path have no InfiniBand"
        + " subnet to ask";
  }
}
