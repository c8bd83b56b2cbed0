package io.rdmamap.fabric;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.fabric.internal.CounterLayout;
import io.rdmamap.fabric.internal.Failure;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.PortBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
        links.stream().sorted(Comparator.comparing(each -> each.a().key())).toList()) {
      ports
          .computeIfAbsent(link.a().node(), node -> new ArrayList<>())
          .add(
              PortBuilder.of(link.a().id())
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
                DeviceBuilder.of(node.nodeGuid().toString())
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
    ports.forEach(
        (port, values) ->
            counters.add(new PortCounters(new PortId(name, port), List.of(values.toSet()))));
    return new DeviceCounters(
        DeviceBuilder.of(name)
            .nodeGuid(node.nodeGuid())
            .systemImageGuid(node.systemImageGuid())
            .build(),
        NO_HW_COUNTERS,
        ImmutableList.copyOf(counters),
        nanos,
        null);
  }

  /** Returns a problem for each port that failed, or one for the node if all failed alike. */
  static List<Problem> problems(FabricNode node, SortedMap<Integer, CounterLayout.Values> ports) {
    String guid = node.nodeGuid().toString();
    Set<Failure> failures = new HashSet<>();
    List<Problem> problems = new ArrayList<>();
    ports.forEach(
        (port, values) -> {
          Failure failure = values.failure();
          if (failure != null) {
            PortId id = new PortId(guid, port);
            failures.add(failure);
            problems.add(problem(id.toString(), node, failure).withPort(id));
          }
        });
    return problems.size() > 1 && problems.size() == node.portCount() && failures.size() == 1
        ? List.of(problem(guid, node, failures.iterator().next()).withDevice(guid))
        : problems;
  }

  private static Problem problem(String path, FabricNode node, Failure failure) {
    String name = node.description().isEmpty() ? "the node" : "\"" + node.description() + "\"";
    return Problem.of(failure.problemKind(), path, name + " " + failure.message())
        .withAspect(Problem.Aspect.COUNTERS);
  }
}
