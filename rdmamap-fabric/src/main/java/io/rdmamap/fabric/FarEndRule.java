package io.rdmamap.fabric;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.CounterRule;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Probe;
import io.rdmamap.health.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rule {@code far-end}: the switch ports that this host is cabled to are sound, and each link
 * runs as fast as both its ends can. What this host sends through a bad cable is counted only
 * there. Its findings are about the local ports. It sends packets, so no policy has it by default.
 *
 * <pre>{@code
 * HealthPolicy policy = HealthPolicy.builder().add(FarEndRule.by(HealthPolicy.standard())).build();
 * }</pre>
 */
public final class FarEndRule implements HealthRule {
  private static final String NAME = "far-end";
  private static final String SATURATION = "saturated-counter";
  private static final long HDR = 200_000_000_000L;
  private static final Probe<FarEnds> PROBE = Probe.of("fabric", FarEnds.class, FarEndRule::read);

  private record FarEnds(
      Answer<ImmutableSortedMap<PortId, FabricLink>> local,
      CounterSnapshot counters,
      Inventory inventory) {
    /** Returns whether an adapter of the same model runs at a link's best rate on its subnet. */
    boolean hasFasterTwin(PortId port, FabricLink link) {
      return boardOf(port).isPresent()
          && local.value().entrySet().stream()
              .filter(other -> boardOf(other.getKey()).equals(boardOf(port)))
              .map(Map.Entry::getValue)
              .anyMatch(
                  other -> other.rate().equals(link.bestRate()) && via(other).equals(via(link)));
    }

    private Optional<String> boardOf(PortId port) {
      return inventory.device(port.device()).flatMap(RdmaDevice::boardId);
    }

    private static PortId via(FabricLink link) {
      return link.b().node().ports().get(0).via();
    }

    Evidence evidence() {
      List<FabricLink> turned =
          local.value().values().stream().map(FabricLink::reversed).distinct().toList();
      return Evidence.of(RemoteDevices.inventory(turned, List.of()), counters);
    }
  }

  private final HealthPolicy counterRules;

  private FarEndRule(HealthPolicy counterRules) {
    this.counterRules = counterRules;
  }

  /** Returns the rule, which holds the far ends' counters to the limits that a policy sets. */
  public static FarEndRule by(HealthPolicy policy) {
    HealthPolicy.Builder kept = policy.toBuilder().scope(DeviceFilter.all());
    policy.rules().stream()
        .filter(rule -> !(rule instanceof CounterRule) && !rule.name().equals(SATURATION))
        .forEach(rule -> kept.remove(rule.name()));
    return new FarEndRule(kept.build());
  }

  private static FarEnds read(RdmaHost host, Inventory inventory) {
    try (Fabric fabric = Fabric.open(host)) {
      var local = fabric.localLinks();
      return new FarEnds(
          local,
          fabric.counters(local.value().values().stream().map(link -> link.b().id()).toList()),
          inventory);
    } catch (RdmaException e) {
      // A host with no such cables has nothing to judge. On any other, the answer was asked for.
      boolean hasCables =
          LocalPorts.infiniBand(inventory).stream()
              .anyMatch(port -> port.isActive() && host.filter().includesPort(port.id()));
      throw new RdmaException(
          hasCables ? Problem.Kind.FAILED : Problem.Kind.UNSUPPORTED,
          String.valueOf(e.getMessage()),
          e);
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Probe<?>> probes() {
    return List.of(PROBE);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Optional<FarEnds> input = inspection.evidence().input(FarEnds.class);
    if (input.isEmpty()) {
      return List.of(Finding.skipped(NAME, "needs the fabric"));
    }
    FarEnds now = input.get();
    Optional<FarEnds> before =
        inspection.evidence().earlier().flatMap(earlier -> earlier.input(FarEnds.class));
    Evidence evidence =
        before.map(it -> now.evidence().since(it.evidence())).orElse(now.evidence());
    List<Finding> remote = counterRules.judge(evidence).findings();

    List<Finding> findings = new ArrayList<>();
    for (Problem problem : now.local.problems()) {
      Finding.Builder unknown = Finding.builder(NAME, Severity.UNKNOWN, problem.message());
      findings.add(problem.portId().map(unknown::portId).orElse(unknown).build());
    }
    for (var cable : now.local.value().entrySet()) {
      PortId port = cable.getKey();
      FabricLink link = cable.getValue();
      var slow = slowness(link, now.hasFasterTwin(port, link));
      Stream.concat(slow.stream(), counters(link.b(), now.counters, remote).stream())
          .forEach(finding -> findings.add(finding.portId(port).build()));
    }
    if (before.isEmpty()) {
      boolean lost = inspection.evidence().earlier().isPresent();
      findings.add(
          lost
              ? Finding.builder(NAME, Severity.UNKNOWN, "the fabric was not read at the start")
                  .build()
              : Finding.skipped(NAME, "needs an interval to see errors rise"));
    }
    return findings;
  }

  private static Optional<Finding.Builder> slowness(FabricLink link, boolean hasFasterTwin) {
    if (!link.isSlow()) {
      return Optional.empty();
    }
    long best = link.bestRate().orElseThrow().bitsPerSecond();
    // HDR100 and NDR200 adapters offer the full width and the full speed, but not both at once.
    boolean mayBeByDesign =
        !hasFasterTwin && best >= HDR && 2 * link.rate().orElseThrow().bitsPerSecond() == best;
    String rate = link.rate().orElseThrow().toString();
    String limit = link.bestRate().orElseThrow().toString();
    String message = "the link to " + link.b() + " runs at " + rate + "; both ends can do " + limit;
    return Optional.of(
        Finding.builder(NAME, mayBeByDesign ? Severity.NOTE : Severity.DEGRADED, message)
            .value(rate)
            .limit(limit)
            .advice(
                (mayBeByDesign ? "unless the adapter or cable is a half-rate model, " : "")
                    + "reseat the cable, and check its rating and the port's settings"));
  }

  private static List<Finding.Builder> counters(
      FabricLink.End end, CounterSnapshot counters, List<Finding> remote) {
    PortId id = end.id();
    String place = "at the far end, " + end + ": ";
    Optional<PortCounters> port = counters.port(id);
    Optional<Problem> problem =
        counters.problems().stream()
            .filter(each -> each.affects(id, Problem.Aspect.COUNTERS))
            .findFirst();
    if (port.isEmpty() || problem.isPresent()) {
      String why = problem.map(Problem::message).orElse("the port could not be found again");
      return List.of(Finding.builder(NAME, Severity.UNKNOWN, place + why));
    }
    List<Finding.Builder> findings = new ArrayList<>();
    for (Finding finding : remote) {
      if (finding.portId().equals(Optional.of(id)) && finding.severity() != Severity.SKIPPED) {
        Finding.Builder local =
            Finding.builder(NAME, finding.severity(), place + finding.message());
        finding.value().ifPresent(local::value);
        finding.limit().ifPresent(local::limit);
        finding.advice().ifPresent(local::advice);
        findings.add(local);
      }
    }
    String totals =
        port.get().counters().stream()
            .filter(each -> each.info().category() == CounterInfo.Category.ERROR)
            .filter(each -> each.reading().doubleValue() > 0)
            .map(Object::toString)
            .collect(joining(", "));
    if (findings.isEmpty() && !totals.isEmpty()) {
      findings.add(Finding.builder(NAME, Severity.NOTE, place + "since the last reset, " + totals));
    }
    return findings;
  }
}
