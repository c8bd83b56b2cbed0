package io.rdmamap.spark;

import com.codahale.metrics.MetricRegistry;
import com.google.common.collect.Lists;
import io.rdmamap.RdmaHost;
import io.rdmamap.RdmaSettings;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthReport;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.internal.live.BootId;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.spark.Messages.Answer;
import io.rdmamap.spark.Messages.Poll;
import io.rdmamap.spark.Messages.Reply;
import io.rdmamap.watch.HealthMonitor;
import io.rdmamap.watch.HealthMonitor.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An executor's side: it polls the driver, and monitors the host if chosen to. For one thread. */
final class HostAgent {
  interface Driver {
    Reply ask(Poll poll) throws Exception;
  }

  private final String executor;
  private final String machine;
  private final Settings settings;
  private final Supplier<RdmaHost> host;
  private final HostMetrics metrics;
  private final ScheduledExecutorService scheduler;

  private boolean speaker;
  private LinkHistory inherited = LinkHistory.empty();
  private @Nullable HealthMonitor monitor;

  /** The last report that the driver got. */
  private @Nullable HealthReport told;

  private @Nullable Long lastCount;
  private @Nullable CounterSnapshot traffic;
  private @Nullable CounterDelta uncredited;

  /** The supplier gives the same host each time, or throws why there is none. */
  HostAgent(
      String executor,
      Settings settings,
      Supplier<RdmaHost> host,
      MetricRegistry registry,
      ScheduledExecutorService scheduler) {
    this.executor = executor;
    this.settings = settings;
    this.host = host;
    this.metrics = new HostMetrics(registry);
    this.scheduler = scheduler;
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

  @SuppressWarnings("ReferenceEquality") // Each look is reported, to date the stages that ran.
  void turn(Driver driver, long nanos) throws Exception {
    String saved = null;
    HealthReport report = null;
    if (speaker) {
      try {
        Status status = monitor().status();
        report = status.report();
        if (report != told) {
          saved = status.evidence().input(LinkHistory.class).map(RdmaJson::write).orElse(null);
          metrics.judged(status);
        }
        countTraffic(nanos);
      } catch (RdmaException noHost) {
        report = report != null ? report : unknown(noHost);
      }
    }
    String health = report == null || report == told ? null : RdmaJson.write(report);
    Reply reply = driver.ask(new Poll(executor, machine, saved, health, null));
    told = report;
    if (!speaker && reply.history() != null) {
      inherited = RdmaJson.read(reply.history(), LinkHistory.class);
    }
    speaker = reply.speaker();
    metrics.speaking(speaker);
    if (!speaker && monitor != null) {
      monitor.close();
      monitor = null;
    }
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

  /**
   * The history remembers a rail that has gone. It need not keep a flap, which the driver hears of.
   */
  private HealthMonitor monitor() {
    if (monitor == null) {
      monitor =
          HealthMonitor.builder(host.get())
              .policy(settings.policy())
              .interval(settings.interval())
              .history(inherited)
              .remember(Duration.ZERO)
              .start(scheduler);
    }
    return monitor;
  }

  private HealthReport unknown(RdmaException noHost) {
    metrics.judged(Verdict.UNKNOWN);
    String why = "cannot look at the host: " + noHost.getMessage();
    return HealthReport.of(
        List.of(Finding.builder("no-look", Severity.UNKNOWN, why).build()), List.of());
  }

  private void countTraffic(long nanos) {
    boolean due = lastCount == null || nanos - lastCount >= settings.interval().toNanos();
    if (due && uncredited == null) {
      lastCount = nanos;
      CounterSnapshot now = host.get().counters(CounterSelection.traffic());
      uncredited = traffic == null ? null : now.since(traffic);
      traffic = now;
    }
  }

  private Answer answer(long survey) {
    try {
      Status now = monitor().look();
      Inventory inventory = now.rails().inventory();
      if (!now.seesHost()) {
        return new Answer(survey, "", "", "", inventory.problems().get(0).message());
      }
      return new Answer(
          survey,
          RdmaJson.write(inventory),
          RdmaJson.write(now.report()),
          HostProfile.read(host.get(), inventory).toString(),
          null);
    } catch (RuntimeException e) {
      return new Answer(survey, "", "", "", e instanceof RdmaException ? e.getMessage() : "" + e);
    }
  }
}
