package io.rdmamap.micrometer;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.Flow;
import io.rdmamap.ethtool.Lane;
import io.rdmamap.ethtool.LaneMetric;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.ethtool.Lanes;
import io.rdmamap.internal.port.Ports;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Priority lanes. This class is loaded only if the ethtool module is present. */
final class LaneSource implements Source {
  private record Kind(LaneMetric of, String name, @Nullable String unit, String rx, String tx) {}

  private record Row(LaneMetric of, Direction direction, Metric metric) {}

  private static final ImmutableList<Kind> KINDS =
      ImmutableList.of(
          new Kind(
              LaneMetric.BYTES,
              "bytes",
              Metric.BYTES,
              "Bytes received, RDMA or not",
              "Bytes sent, RDMA or not"),
          new Kind(
              LaneMetric.PACKETS,
              "packets",
              Metric.PACKETS,
              "Packets received, RDMA or not",
              "Packets sent, RDMA or not"),
          new Kind(
              LaneMetric.PAUSE_FRAMES,
              "pause.frames",
              "frames",
              "Pause frames received, which stop this host from sending",
              "Pause frames sent, which ask the peer to stop"),
          new Kind(
              LaneMetric.PAUSE_MICROS,
              "pause.duration",
              Metric.SECONDS,
              "Time for which the peer has paused this host",
              "Time for which this host has paused the peer"),
          new Kind(
              LaneMetric.PAUSE_TRANSITIONS,
              "pause.transitions",
              "transitions",
              "Changes between paused and running that the peer asked for",
              "Changes between paused and running that this host asked for"),
          new Kind(
              LaneMetric.DISCARDS,
              "discards",
              null,
              "Incoming packets dropped for lack of buffer",
              "Outgoing packets dropped for lack of buffer"));

  private static final ImmutableList<Row> LANE =
      rows("rdma.lane.", ", on one priority.", "netdev", "priority");
  private static final ImmutableList<Row> GLOBAL =
      rows("rdma.netdev.", ", on the whole link.", "netdev");
  private static final Metric ALIASED =
      Metric.gauge(
          "rdma.netdev.lanes.aliased",
          null,
          "1 if priorities may repeat one queue's bytes and packets, so that they must not be summed.",
          "netdev");

  /** Finding a port's netdevs can take a scan of its GID table, so it is seldom repeated. */
  private record Wiring(List<String> devices, List<String> netdevs, long nanos) {}

  private final RdmaHost host;
  private final LaneReader reader;
  private @Nullable Wiring wiring;

  LaneSource(RdmaHost host) {
    this.host = host;
    this.reader = LaneReader.of(host);
  }

  private static ImmutableList<Row> rows(String prefix, String scope, String... tagKeys) {
    ImmutableList.Builder<Row> rows = ImmutableList.builder();
    for (Kind kind : KINDS) {
      for (Direction direction : Direction.values()) {
        String name = prefix + Ascii.toLowerCase(direction.name()) + "." + kind.name();
        String description = (direction == Direction.RX ? kind.rx() : kind.tx()) + scope;
        rows.add(
            new Row(kind.of(), direction, Metric.counter(name, kind.unit(), description, tagKeys)));
      }
    }
    return rows.build();
  }

  @Override
  public void read(Readout readout) {
    LaneSnapshot snapshot = snapshot();
    if (snapshot.failures().containsValue(Problem.Kind.VANISHED)) {
      wiring = null;
    }
    snapshot.netdevs().forEach((netdev, lanes) -> add(netdev, lanes, readout));
    readout.report(snapshot.problems());
    if (!snapshot.failures().isEmpty()) {
      readout.markFailed();
    }
  }

  private LaneSnapshot snapshot() {
    List<String> devices = Ports.allDeviceNames(host);
    long now = host.ticker().read();
    if (wiring != null
        && wiring.devices().equals(devices)
        && now - wiring.nanos() < DeviceSource.DESCRIPTION_NANOS) {
      return reader.snapshotOfNetdevs(wiring.netdevs());
    }
    LaneSnapshot snapshot = reader.snapshotOfPorts(host.portIds());
    List<String> asked = new ArrayList<>(snapshot.netdevs().keySet());
    asked.addAll(snapshot.failures().keySet());
    wiring = new Wiring(devices, asked, now);
    return snapshot;
  }

  private static void add(String netdev, Lanes lanes, Readout readout) {
    boolean aliased = false;
    for (Lane lane : lanes.lanes()) {
      List<String> tags = List.of(netdev, Integer.toString(lane.priority()));
      LANE.forEach(row -> add(row, lane.flow(row.direction()), tags, readout));
      aliased |= lane.rx().isTrafficAliased() || lane.tx().isTrafficAliased();
    }
    GLOBAL.forEach(row -> add(row, lanes.globalPause(row.direction()), List.of(netdev), readout));
    if (!lanes.lanes().isEmpty()) {
      readout.put(ALIASED, List.of(netdev), aliased ? 1 : 0);
    }
  }

  private static void add(Row row, Flow flow, List<String> tags, Readout readout) {
    Reading reading = flow.reading(row.of());
    if (reading.isAvailable()) {
      double stepsPerUnit = row.of() == LaneMetric.PAUSE_MICROS ? 1e6 : 1;
      readout.put(row.metric(), tags, reading.doubleValue() / stepsPerUnit);
    }
  }
}
