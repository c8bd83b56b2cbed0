package io.rdmamap.fabric;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.fabric.internal.CounterLayout;
import io.rdmamap.fabric.internal.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** Gives the fabric's nodes the core's shapes, as devices that are named by node GUID. */
final class RemoteDevices {
  /** Any two snapshots of a fabric can be compared, whichever host took them. */
  static final String ORIGIN = "fabric";

  private static final CounterSet NO_HW_COUNTERS =
      CounterSet.unavailable(CounterGroup.HARDWARE, Reading.Reason.NOT_EXPOSED, "not exposed here");

  private RemoteDevices() {}

  /** Returns the ends {@code a} of these links. */
  static Inventory inventory(Collection<FabricLink> links, Collection<Problem> problems) {
    Map<FabricNode, List<RdmaPort>> ports = new LinkedHashMap<>();
    for (FabricLink link :
        links.stream().sorted(Comparator.comparing(each -> each.a().id())).toList()) {
      ports
          .computeIfAbsent(link.a().node(), node -> new ArrayList<>())
          .add(
              RdmaPort.builder(link.a().id().portId())
                  .state(link.state())
                  .physicalState(PhysicalState.LINK_UP)
                  .linkLayer(LinkLayer.INFINIBAND)
                  .rate(link.rate().orElse(null))
                  .build());
    }
    List<RdmaDevice> devices = new ArrayList<>();
    ports.forEach(
        (node, its) ->
            devices.add(
                RdmaDevice.builder(node.nodeGuid().toString())
                    .nodeType(node.nodeType())
                    .nodeGuid(node.nodeGuid())
                    .systemImageGuid(node.systemImageGuid())
                    .description(node.description())
                    .ports(its)
                    .build()));
    return Inventory.of(devices, problems);
  }

  static DeviceCounters counters(
      FabricNode node, SortedMap<Integer, CounterLayout.Values> ports, long nanos) {
    String name = node.nodeGuid().toString();
    List<PortCounters> counters = new ArrayList<>();
    ports.forEach((port, values) -> counters.add(counters(new PortId(name, port), values)));
    return new DeviceCounters(
        RdmaDevice.builder(name)
            .nodeGuid(node.nodeGuid())
            .systemImageGuid(node.systemImageGuid())
            .build(),
        NO_HW_COUNTERS,
        ImmutableList.copyOf(counters),
        nanos,
        null);
  }

  static PortCounters counters(PortId port, CounterLayout.Values values) {
    return new PortCounters(port, List.of(values.toSet()));
  }

  /** Returns a problem for each port that failed, or one for the node if all failed alike. */
  static List<Problem> problems(FabricNode node, SortedMap<Integer, CounterLayout.Values> ports) {
    Map<Integer, Failure> failed = new LinkedHashMap<>();
    ports.forEach(
        (port, values) -> {
          Failure failure = values.failure();
          if (failure != null) {
            failed.put(port, failure);
          }
        });
    List<Problem> problems = new ArrayList<>();
    Guid guid = node.nodeGuid();
    if (ports.size() > 1
        && ports.size() == node.portCount()
        && failed.size() == ports.size()
        && failed.values().stream().distinct().count() == 1) {
      Failure failure = failed.values().iterator().next();
      problems.add(problem(guid.toString(), node, failure).withDevice(guid.toString()));
    } else {
      failed.forEach(
          (port, failure) -> {
            PortId id = new NodePort(guid, port).portId();
            problems.add(problem(id.toString(), node, failure).withPort(id));
          });
    }
    return problems;
  }

  private static Problem problem(String path, FabricNode node, Failure failure) {
    String name = node.description().isEmpty() ? "the node" : "\"" + node.description() + "\"";
    return Problem.of(failure.problemKind(), path, name + " " + failure.message())
        .withAspect(Problem.Aspect.COUNTERS);
  }
}
