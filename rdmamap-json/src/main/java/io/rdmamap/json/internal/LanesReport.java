package io.rdmamap.json.internal;

import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.ethtool.Lanes;
import io.rdmamap.ethtool.LanesDelta;
import io.rdmamap.ethtool.PortLanes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code rdmamap lanes} prints, whether it came from a host or a file. */
public record LanesReport(List<Entry> entries, List<PortLanes> ports, List<Problem> problems) {
  /** One netdev. A file's has no name unless the user gave one. */
  public record Entry(
      Optional<String> netdev, List<PortId> ports, Lanes lanes, Optional<LanesDelta> delta) {}

  public static LanesReport of(LaneSnapshot snapshot, Map<String, LanesDelta> deltas) {
    List<PortLanes> ports = snapshot.ports().values().asList();
    List<Entry> entries = new ArrayList<>();
    snapshot
        .netdevs()
        .forEach(
            (name, lanes) -> {
              List<PortId> above =
                  ports.stream()
                      .filter(p -> p.netdevs().contains(name))
                      .map(PortLanes::portId)
                      .toList();
              entries.add(
                  new Entry(
                      Optional.of(name), above, lanes, Optional.ofNullable(deltas.get(name))));
            });
    return new LanesReport(entries, ports, snapshot.problems());
  }
}
