package io.rdmamap.spark;

import com.codahale.metrics.MetricRegistry;
import com.google.common.collect.Lists;
import io.rdmamap.RdmaHost;
import io.rdmamap.RdmaSettings;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.internal.live.BootId;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.spark.Messages.Answer;
import io.rdmamap.spark.Messages.Poll;
import io.rdmamap.spark.Messages.Reply;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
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

  private final HealthPolicy policy;
  private LinkHistory history = LinkHistory.empty();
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
    this.policy = settings.policy();
    this.host = host;
    this.metrics = new HostMetrics(registry);
    this.machine = machine(host).orElse(executor);
  }

  /**
   * Pods of one node have names of their own, but one boot ID. Where each network namespace has
   * devices of its own, it is a host of its own too.
   */
  private static Optional<String> machine(Supplier<RdmaHost> host) {
    Optional<String> own = BootId.of(Path.of("/"));
    try {
      Inventory inventory = host.get().inventory();
      HostSettings settings = RdmaSettings.read(host.get(), inventory);
      boolean apart =
          settings.namespaceMode().equals(Optional.of(HostSettings.NamespaceMode.EXCLUSIVE));
      Object devices = apart ? Lists.transform(inventory.devices(), RdmaDevice::name) : "";
      return settings.bootId().or(() -> own).map(boot -> boot + devices);
    } catch (RdmaException e) {
      return own; // The verdict and the survey give the cause.
    }
  }

  void turn(Driver driver, long nanos) throws Exception {
    boolean due = lastLook == null || nanos - lastLook >= settings.interval().toNanos();
    if (speaker && due && health == null) {
      lastLook = nanos;
      look();
    }
    String saved = health == null ? null : RdmaJson.write(history);
    Reply reply = driver.ask(new Poll(executor, machine, saved, health, null));
    health = null;
    if (!speaker && reply.history() != null) {
      history = RdmaJson.read(reply.history(), LinkHistory.class);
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
      driver.ask(new Poll(executor, machine, null, null, answer(reply.survey())));
    }
  }

  private void look() {
    HealthReport report;
    try {
      CounterSnapshot now = host.get().counters(CounterSelection.traffic());
      uncredited = traffic == null ? null : now.since(traffic);
      traffic = now;
      Evidence seen = policy.look(host.get());
      evidence = evidence == null ? seen : seen.since(evidence);
      report = judge(evidence);
    } catch (RdmaException e) {
      metrics.forgetRails();
      Problem why = Problem.of(e.kind(), "/sys/class/infiniband", String.valueOf(e.getMessage()));
      report = policy.judge(Evidence.of(Inventory.of(List.of(), List.of(why))));
    }
    metrics.judged(report.verdict());
    health = RdmaJson.write(report);
  }

  /**
   * The history remembers a rail that has gone. It need not keep a flap, which the driver hears of.
   */
  private HealthReport judge(Evidence now) {
    history = history.after(now, Instant.now(), Duration.ZERO);
    metrics.usableRails(policy.rails(now).usable().size());
    return policy.judge(now.with(LinkHistory.class, history));
  }

  private Answer answer(long survey) {
    try {
      // The last look may be a moment old, which is too short to judge a rate by.
      Evidence now = policy.look(host.get());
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
