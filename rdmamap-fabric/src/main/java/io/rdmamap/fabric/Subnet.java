package io.rdmamap.fabric;

import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.fabric.internal.Agent;
import io.rdmamap.fabric.internal.Failure;
import io.rdmamap.fabric.internal.MadTransport;
import java.util.List;

/**
 * One subnet and the way into it.
 *
 * @param localPorts this host's ports on it; the first is the one that the channel goes through
 */
record Subnet(MadTransport.Channel channel, int managerLid, List<RdmaPort> localPorts) {
  PortId via() {
    return localPorts.get(0).id();
  }

  Agent agentAt(int lid) {
    return new Agent(channel, lid);
  }

  boolean has(PortId port) {
    return localPorts.stream().anyMatch(local -> local.id().equals(port));
  }

  /** Describes a failure of the administrator. */
  Problem problem(Failure failure) {
    String advice =
        failure.kind() == Failure.Kind.SILENT ? "; check that the subnet manager is running" : "";
    return problem(
        failure.problemKind(),
        via(),
        "the subnet administrator at LID " + managerLid + " " + failure.message() + advice);
  }

  static Problem problem(Problem.Kind kind, PortId port, String message) {
    return Problem.builder(kind, port.toString(), message)
        .aspect(Problem.Aspect.FABRIC)
        .portId(port)
        .build();
  }
}
