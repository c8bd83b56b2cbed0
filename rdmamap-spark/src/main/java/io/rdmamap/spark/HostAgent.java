package io.rdmamap.spark;

import com.codahale.metrics.MetricRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthReport;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.placement.Rails;
import io.rdmamap.spark.Messages.Answer;
import io.rdmamap.spark.Messages.Poll;
import io.rdmamap.spark.Messages.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An executor's side: it polls the driver, and reads the host if chosen to. For one thread. */
final class HostAgent {
  interface Driver {
    Reply ask(Poll poll) throws Exception;
  }

  private final String executor;
  private final String machine;
  private final Settings settings;
  private final Supplier<RdmaHost> host;
  private final HostMetrics metrics;

  private final Set<PortId> worked = new TreeSet<>();
  private boolean speaker;
  private @Nullable Long lastLook;
  private @Nullable Evidence evidence;
  private @Nullable CounterSnapshot traffic;

  // What waits for the driver's next reply.
  private @Nullable String health;
  private @Nullable CounterDelta uncredited;

  /** The supplier gives the same host each time, or throws why there is none. */
  HostAgent(String executor, Settings settings, Supplier<RdmaHost> host, MetricRegistry registry) {
    this.executor = executor;
    this.settings = settings;
    this.host = host;
    this.metrics = new HostMetrics(registry);
    this.machine = rootsBootId().or(() -> bootId(Path.of("/"))).orElse(executor);
  }

  private Optional<String> rootsBootId() {
    try {
      return bootId(host.get().root());
    } catch (RdmaException e) {
      return Optional.empty(); // The verdict and the survey give the cause.
    }
  }

  /** Pods of one node have names of their own, but one boot ID. */
  private static Optional<String> bootId(Path root) {
    try {
      return Optional.of(Files.readString(root.resolve("proc/sys/kernel/random/boot_id")).strip());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  void turn(Driver driver, long nanos) throws Exception {
    boolean due = lastLook == null || nanos - lastLook >= settings.interval().toNanos();
    if (speaker && due && health == null) {
      lastLook = nanos;
      look();
    }
    Reply reply = driver.ask(new Poll(executor, machine, List.copyOf(worked), health, null));
    health = null;
    if (!speaker) {
      worked.addAll(reply.worked());
    }
    speaker = reply.speaker();
    metrics.speaking(speaker);
    // A successor starts counting once it is chosen. Bytes are credited only after hearing that
    // none was, so the two cannot overlap, even if the driver has given this executor up for dead.
    if (speaker && uncredited != null) {
      metrics.count(uncredited);
    }
    uncredited = null;
    if (reply.survey() != 0) {
      driver.ask(new Poll(executor, machine, List.copyOf(worked), null, answer(reply.survey())));
    }
  }

  private void look() {
    HealthReport report;
    try {
      CounterSnapshot now = host.get().counters(CounterSelection.traffic());
      uncredited = traffic == null ? null : now.since(traffic);
      traffic = now;
      Evidence seen = settings.policy().look(host.get());
      evidence = evidence == null ? seen : seen.since(evidence);
      report = judge(evidence);
    } catch (RdmaException e) {
      metrics.forgetRails();
      Problem why = Problem.of(e.kind(), "/sys/class/infiniband", String.valueOf(e.getMessage()));
      report = settings.policy().judge(Evidence.of(Inventory.of(List.of(), List.of(why))));
    }
    metrics.judged(report.verdict());
    health = RdmaJson.write(report);
  }

  /** To a policy, a port that stays down looks unused, so it is told which ones worked before. */
  private HealthReport judge(Evidence now) {
    now.earlier().stream()
        .flatMap(before -> InventoryChange.between(before.inventory(), now.inventory()).stream())
        .filter(change -> change.kind() == InventoryChange.Kind.DEVICE_RENAMED)
        .map(change -> change.earlierDevice().orElseThrow().name())
        .forEach(oldName -> worked.removeIf(port -> port.device().equals(oldName)));
    List<PortId> usable = Rails.of(now.inventory().devices()).usable();
    worked.addAll(usable);
    metrics.usableRails(usable.size());
    return settings.policy().toBuilder().expectPorts(worked).build().judge(now);
  }

  private Answer answer(long survey) {
    try {
      // The last look may be a moment old, which is too short to judge a rate by.
      Evidence now = settings.policy().look(host.get());
      if (evidence != null) {
        now = now.since(evidence.earlier().orElse(evidence));
      }
      return new Answer(
          survey,
          RdmaJson.write(now.inventory()),
          RdmaJson.write(judge(now)),
          HostProfile.read(host.get(), now.inventory()).toString(),
          null);
    } catch (RuntimeException e) {
      return new Answer(survey, "", "", "", e instanceof RdmaException ? e.getMessage() : "" + e);
    }
  }
}
