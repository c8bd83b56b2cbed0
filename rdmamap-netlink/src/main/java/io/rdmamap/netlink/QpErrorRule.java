package io.rdmamap.netlink;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Collections2;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthRule;
import io.rdmamap.health.Inspection;
import io.rdmamap.health.Probe;
import io.rdmamap.health.Severity;
import io.rdmamap.internal.health.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The health rule {@code qp-errors}: queue pairs in the state {@code ERR} or {@code SQE}.
 *
 * <p>A port is degraded if its management queue pair is in error. Queue pairs that fell into error
 * between two moments are a note, since a program or its peer causes that on sound hardware, unless
 * a limit or the policy's severity says otherwise. Older errors, and all that one moment shows, are
 * a note: a program may keep a dead queue pair for ever. One whose rdma_cm ID was disconnected is
 * ignored, because an orderly disconnect also ends in {@code ERR}.
 *
 * @param strict whether new errors past the limit degrade a port, and are not just a note
 */
record QpErrorRule(int limit, boolean strict) implements HealthRule {
  private static final String NAME = "qp-errors";
  private static final int NAMED = 3;
  private static final int NO_PORT = -1;

  /** The queue pairs in error at one moment, and the devices for which that is all of them. */
  private record Errors(List<QueuePair> pairs, Set<String> complete, List<Problem> problems) {}

  /** A number is used again, so the owner is part of which queue pair this is. */
  private record Identity(String device, int number, Owner owner) {
    static Identity of(QueuePair pair) {
      return new Identity(pair.device(), pair.number(), pair.owner());
    }
  }

  private static final Probe<Errors> QUEUE_PAIRS =
      Probe.of("queue pairs", Errors.class, (host, inventory) -> read(host));

  private static Errors read(RdmaHost host) {
    try (RdmaNetlink netlink = RdmaNetlink.open(host)) {
      Listing<QueuePair> pairs = netlink.queuePairs();
      List<QueuePair> failed =
          new ArrayList<>(Collections2.filter(pairs.entries(), QueuePair::isInError));
      if (!failed.isEmpty()) {
        Multimap<String, Integer> disconnected = HashMultimap.create();
        for (Connection id : netlink.connections()) {
          if (id.state().equals(ConnectionState.DISCONNECT)
              || id.state().equals(ConnectionState.DESTROYING)) {
            id.qpNumber().ifPresent(number -> disconnected.put(id.device(), number));
          }
        }
        failed.removeIf(qp -> disconnected.containsEntry(qp.device(), qp.number()));
      }
      return new Errors(failed, pairs.completeDevices(), pairs.problems());
    } catch (RdmaException e) {
      Problem cause =
          Problem.of(e.kind(), "netlink", String.valueOf(e.getMessage()))
              .withAspect(Problem.Aspect.RESOURCES);
      return new Errors(List.of(), Set.of(), List.of(cause));
    }
  }

  @Override
  public Severity usualSeverity(Finding fault) {
    boolean management = fault.limit().equals(Optional.of(QpState.RTS.name()));
    return strict || management ? fault.severity() : Severity.NOTE;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Probe<?>> probes() {
    return List.of(QUEUE_PAIRS);
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Optional<Errors> input = inspection.evidence().input(Errors.class);
    if (input.isEmpty()) {
      return List.of(Finding.skipped(NAME, "the queue pairs were not read"));
    }
    Errors now = input.get();
    List<String> devices = inspection.devices().stream().map(RdmaDevice::name).toList();
    if (now.complete().isEmpty() && now.pairs().isEmpty() && !devices.isEmpty()) {
      return List.of(Finding.skipped(NAME, whyNot(now, devices.get(0))));
    }
    Optional<Errors> earlier = inspection.evidence().earlier().flatMap(e -> e.input(Errors.class));
    Set<Identity> old =
        earlier.stream().flatMap(e -> e.pairs().stream()).map(Identity::of).collect(toSet());
    Set<PortId> judged = inspection.ports().stream().map(RdmaPort::id).collect(toSet());

    List<Finding> findings = new ArrayList<>();
    for (String device : devices) {
      if (!now.complete().contains(device)) {
        findings.add(
            Finding.builder(NAME, Severity.SKIPPED, whyNot(now, device)).device(device).build());
      }
      boolean comparable = earlier.filter(e -> e.complete().contains(device)).isPresent();
      Map<Integer, List<QueuePair>> byPort =
          now.pairs().stream()
              .filter(pair -> pair.device().equals(device))
              .collect(groupingBy(pair -> pair.port().orElse(NO_PORT), TreeMap::new, toList()));
      byPort.forEach(
          (port, pairs) -> {
            List<QueuePair> fresh =
                pairs.stream().filter(qp -> comparable && !old.contains(Identity.of(qp))).toList();
            if (port == NO_PORT) {
              findings.add(judge(pairs, fresh).device(device).build());
            } else if (judged.contains(new PortId(device, port))) {
              findings.add(judge(pairs, fresh).portId(new PortId(device, port)).build());
            }
          });
    }
    return findings;
  }

  private Finding.Builder judge(List<QueuePair> all, List<QueuePair> fresh) {
    List<QueuePair> management =
        all.stream()
            .filter(qp -> qp.type().equals(QpType.GSI) || qp.type().equals(QpType.SMI))
            .toList();
    if (!management.isEmpty()) {
      return Finding.builder(
              NAME,
              Severity.DEGRADED,
              "the management queue pair is in error: " + names(management))
          .value(management.get(0).state().name())
          .limit(QpState.RTS.name())
          .advice(
              "New connections need it. Look in the kernel log, and reload the driver if it stays so.");
    }
    String advice =
        "See 'rdmamap queues --state err,sqe' and the program's completion errors. Retries that ran"
            + " out point to the link or the peer; anything else points to the program.";
    return fresh.size() > limit
        ? Finding.builder(
                NAME, Severity.DEGRADED, count(fresh) + " fell into error: " + names(fresh))
            .value(count(fresh))
            .limit(limit + " in the interval")
            .advice(advice)
        : Finding.builder(NAME, Severity.NOTE, count(all) + " in error: " + names(all))
            .value(count(all))
            .advice(advice);
  }

  private static String count(List<QueuePair> pairs) {
    return Words.count(pairs.size(), "queue pair");
  }

  private static String names(List<QueuePair> pairs) {
    return Words.some(Lists.transform(pairs, QpErrorRule::nameOf), ", ", NAMED);
  }

  private static String nameOf(QueuePair qp) {
    return "QP " + qp.number() + (qp.owner().equals(Owner.unknown()) ? "" : " of " + qp.owner());
  }

  private static String whyNot(Errors errors, String device) {
    return "the queue pairs were not read"
        + errors.problems().stream()
            .filter(problem -> problem.affects(device, Problem.Aspect.RESOURCES))
            .findFirst()
            .map(problem -> ": " + problem.message())
            .orElse("");
  }

  @Override
  public String toString() {
    return NAME;
  }
}
