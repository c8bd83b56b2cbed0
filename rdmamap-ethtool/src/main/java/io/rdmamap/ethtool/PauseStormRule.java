package io.rdmamap.ethtool;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Probe;
import io.rdmamap.health.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The health rule {@code pause-storm}: an Ethernet port's lane, or its whole link, is paused for
 * much of the time. It judges a {@link LaneSnapshot} from each end of an interval.
 *
 * <p>Time paused decides where the driver reports it, and the rate of pause frames elsewhere. The
 * mlx5 storm watchdog is heeded too.
 */
public record PauseStormRule(double degradedFraction, double failedFraction, double framesPerSecond)
    implements HealthRule {
  private static final String NAME = "pause-storm";
  private static final String WATCHDOG = "tx_pause_storm_error_events";

  private static final Probe<LaneSnapshot> LANES =
      Probe.of("lanes", LaneSnapshot.class, PauseStormRule::read);

  /** Checks the limits; see {@link #withPausedFraction} and {@link #withFramesPerSecond}. */
  public PauseStormRule {
    checkArgument(
        0 <= degradedFraction && degradedFraction <= failedFraction && failedFraction <= 1,
        "expected 0 <= degraded <= failed <= 1, not %s and %s",
        degradedFraction,
        failedFraction);
    checkArgument(framesPerSecond >= 0, "a rate is not negative: %s", framesPerSecond);
  }

  /** Degraded over 10% of the time or 1,000 frames a second; failed over 90% of the time. */
  public static PauseStormRule standard() {
    return new PauseStormRule(0.1, 0.9, 1000);
  }

  /** This rule with other limits, from 0 to 1, on the time paused. A limit of 1 is never passed. */
  public PauseStormRule withPausedFraction(double degradedOver, double failedOver) {
    return new PauseStormRule(degradedOver, failedOver, framesPerSecond);
  }

  /** This rule with another limit for drivers that count pause frames but no time. */
  public PauseStormRule withFramesPerSecond(double degradedOver) {
    return new PauseStormRule(degradedFraction, failedFraction, degradedOver);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Probe<?>> probes() {
    return List.of(LANES);
  }

  /** Finding an InfiniBand port's netdevs takes its whole GID table, and they have no lanes. */
  private static LaneSnapshot read(RdmaHost host, Inventory inventory) {
    Predicate<PortId> infiniBand =
        id -> inventory.port(id).map(RdmaPort::linkLayer).equals(Optional.of(LinkLayer.INFINIBAND));
    return LaneReader.of(host)
        .snapshotOfPorts(host.portIds().stream().filter(infiniBand.negate()).toList());
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    List<PortId> ports =
        inspection.ports().stream()
            .filter(port -> port.linkLayer().equals(LinkLayer.ETHERNET))
            .map(RdmaPort::id)
            .toList();
    if (ports.isEmpty()) {
      return List.of();
    }
    Evidence evidence = inspection.evidence();
    LaneSnapshot later = evidence.input(LaneSnapshot.class).orElse(null);
    LaneSnapshot earlier =
        evidence.earlier().flatMap(e -> e.input(LaneSnapshot.class)).orElse(null);
    if (later == null || earlier == null) {
      return List.of(Finding.skipped(NAME, "it needs the lanes at both ends of an interval"));
    }
    var findings = ImmutableList.<Finding>builder();
    Map<String, LanesDelta> deltas = later.since(earlier);
    for (PortId port : ports) {
      PortLanes beneath = later.ports().get(port);
      if (beneath == null || beneath.netdevs().isEmpty()) {
        String why =
            beneath == null ? "its lanes were not read" : beneath.whyNoLanes().orElseThrow();
        findings.add(skipped(port, why));
        continue;
      }
      for (String netdev : beneath.netdevs()) {
        LanesDelta delta = deltas.get(netdev);
        if (delta == null) {
          findings.add(skipped(port, later.whyFailed(netdev)));
        } else {
          judge(port, netdev, delta, findings);
          watchdog(port, netdev, earlier, later, delta).ifPresent(findings::add);
        }
      }
    }
    return findings.build();
  }

  private static Finding skipped(PortId port, String why) {
    return Finding.builder(NAME, Severity.SKIPPED, why).portId(port).build();
  }

  /** The adapter sent pauses for so long that it gave up, and may have dropped packets since. */
  private static Optional<Finding> watchdog(
      PortId port, String netdev, LaneSnapshot earlier, LaneSnapshot later, LanesDelta delta) {
    Change events =
        Change.between(watchdog(earlier, netdev), watchdog(later, netdev), delta.elapsed());
    if (!events.hasRisen()) {
      return Optional.empty();
    }
    String message = netdev + " sent pauses for so long that its watchdog turned them off";
    return Optional.of(
        Finding.builder(NAME, Severity.DEGRADED, message)
            .portId(port)
            .value(WATCHDOG + " " + events)
            .limit("no increase")
            .advice(advice(Direction.TX))
            .build());
  }

  private static Reading watchdog(LaneSnapshot snapshot, String netdev) {
    return snapshot.netdevs().getOrDefault(netdev, Lanes.NONE).statistics().first(WATCHDOG);
  }

  private static String advice(Direction direction) {
    return direction == Direction.RX
        ? "the switch is holding this host back: check its port's pause counters and PFC watchdog, ECN, and the receivers of this traffic"
        : "this host is not draining its adapter: check the PCIe link, memory bandwidth, NUMA placement and the kernel log";
  }

  /** Judges the lanes and the global pause of one netdev. */
  private void judge(
      PortId port, String netdev, LanesDelta delta, ImmutableList.Builder<Finding> findings) {
    List<FlowDelta> counted = new ArrayList<>();
    for (Direction direction : Direction.values()) {
      Map<String, FlowDelta> flows = new LinkedHashMap<>();
      delta.lanes().forEach(lane -> flows.put("priority " + lane.priority(), lane.flow(direction)));
      flows.put("the whole link", delta.globalPause(direction));
      flows.values().stream().filter(PauseStormRule::countsPauses).forEach(counted::add);
      flows.forEach(
          (what, flow) -> {
            String message =
                direction == Direction.RX
                    ? "the peer paused " + what + " of " + netdev
                    : netdev + " paused its peer on " + what;
            excess(message, flow)
                .ifPresent(it -> findings.add(it.portId(port).advice(advice(direction)).build()));
          });
    }
    if (counted.isEmpty()) {
      findings.add(skipped(port, netdev + " reports no pause counters"));
    } else if (counted.stream()
        .anyMatch(
            flow -> flow.pausedFraction().isEmpty() && flow.pauseFrames().perSecond().isEmpty())) {
      String why =
          " has pause counters with no rate: they are new or were reset, or no time passed";
      findings.add(skipped(port, netdev + why));
    }
  }

  private static boolean countsPauses(FlowDelta flow) {
    return flow.changes().containsKey(LaneMetric.PAUSE_FRAMES)
        || flow.changes().containsKey(LaneMetric.PAUSE_MICROS);
  }

  private Optional<Finding.Builder> excess(String message, FlowDelta flow) {
    double paused = flow.pausedFraction().orElse(0);
    double frames = flow.pauseFrames().perSecond().orElse(0);
    if (paused > failedFraction) {
      return over(Severity.FAILED, message, ofTheTime(paused), ofTheTime(failedFraction));
    } else if (paused > degradedFraction) {
      return over(Severity.DEGRADED, message, ofTheTime(paused), ofTheTime(degradedFraction));
    } else if (flow.pausedFraction().isEmpty() && frames > framesPerSecond) {
      return over(Severity.DEGRADED, message, rate(frames), rate(framesPerSecond));
    }
    return Optional.empty();
  }

  private static Optional<Finding.Builder> over(
      Severity severity, String message, String value, String limit) {
    return Optional.of(
        Finding.builder(NAME, severity, message + ": " + value).value(value).limit(limit));
  }

  private static String ofTheTime(double fraction) {
    return String.format(Locale.ROOT, "%.1f%% of the time", fraction * 100);
  }

  private static String rate(double frames) {
    return String.format(Locale.ROOT, "%.0f frames/s", frames);
  }

  @Override
  public String toString() {
    return "%s{degraded over %s or %s, failed over %s}"
        .formatted(
            NAME, ofTheTime(degradedFraction), rate(framesPerSecond), ofTheTime(failedFraction));
  }
}
