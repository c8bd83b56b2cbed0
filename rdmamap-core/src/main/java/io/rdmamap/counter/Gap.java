package io.rdmamap.counter;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import java.util.List;
import java.util.Optional;

/**
 * A device, or ports of one, that a snapshot or a delta should have and has not.
 *
 * @param ports the ports that are known to be lost; an unreadable device hides which it has
 * @param unplugged what the device was, if it went away
 */
record Gap(String device, List<PortId> ports, Optional<RdmaDevice> unplugged) {
  static ImmutableList<Gap> in(CounterSnapshot snapshot) {
    return snapshot.problems().stream()
        .filter(
            problem ->
                problem.aspect() == Problem.Aspect.DEVICE
                    || problem.aspect() == Problem.Aspect.PORTS)
        .filter(problem -> problem.device().isPresent())
        .map(
            problem ->
                new Gap(
                    problem.device().orElseThrow(),
                    problem.portId().stream().toList(),
                    Optional.empty()))
        .collect(toImmutableList());
  }

  /** Returns the gap that a device leaves, unless a host's totals never counted its ports. */
  static Optional<Gap> leftBy(DeviceCounters gone) {
    List<PortId> counted =
        gone.ports().stream()
            .filter(port -> !port.role().isView() && port.role() != PortRole.INTERNAL)
            .map(PortCounters::id)
            .toList();
    return counted.isEmpty() && !gone.ports().isEmpty()
        ? Optional.empty()
        : Optional.of(new Gap(gone.name(), counted, Optional.of(gone.identity())));
  }

  static ImmutableList<String> devices(List<Gap> gaps) {
    return gaps.stream().map(Gap::device).distinct().collect(toImmutableList());
  }
}
