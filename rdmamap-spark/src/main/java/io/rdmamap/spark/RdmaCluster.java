package io.rdmamap.spark;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rdmamap.health.HealthReport;
import io.rdmamap.health.Verdict;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.spark.Messages.Answer;
import io.rdmamap.spark.Messages.Poll;
import io.rdmamap.spark.Messages.Reply;
import io.rdmamap.spark.Roster.Host;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The executors' hosts, seen from the driver. It needs {@link RdmaPlugin}. Thread-safe.
 *
 * <pre>{@code
 * ClusterSurvey survey = RdmaCluster.current().survey(Duration.ofSeconds(30));
 * survey.comparison().differences().forEach((host, odd) -> System.out.println(host + " " + odd));
 * }</pre>
 */
public final class RdmaCluster {
  private static final Logger LOG = LoggerFactory.getLogger(RdmaCluster.class);

  /**
   * A survey looks this often, since waking it for each poll would cost the square of the hosts.
   */
  private static final long CHECK_NANOS = 50_000_000;

  private static volatile @Nullable RdmaCluster current;

  private final List<Consumer<VerdictChange>> listeners = new CopyOnWriteArrayList<>();

  /** Guards itself and all below. */
  private final Roster roster = new Roster();

  private final Map<String, Verdict> verdicts = new HashMap<>();
  private final TreeMap<Long, Map<String, Answer>> openSurveys = new TreeMap<>();
  private long lastSurvey;

  RdmaCluster() {}

  /**
   * Returns the cluster of this JVM's {@code SparkContext}.
   *
   * @throws IllegalStateException if none is running with the plugin
   */
  public static RdmaCluster current() {
    RdmaCluster cluster = current;
    String plugin = RdmaPlugin.class.getName();
    checkState(cluster != null, "this needs a running driver with spark.plugins=%s", plugin);
    return cluster;
  }

  static void makeCurrent(@Nullable RdmaCluster cluster) {
    current = cluster;
  }

  /** Returns the latest verdict on each host that has an executor and has been judged. */
  public Map<String, Verdict> verdicts() {
    synchronized (roster) {
      Map<String, Verdict> live = new TreeMap<>();
      roster.hosts().forEach(host -> live.compute(host.name, (name, none) -> verdicts.get(name)));
      return live;
    }
  }

  /**
   * Adds a listener for the changes from now on, which are also logged. It runs on the thread that
   * hears the executors, so it must return soon, and cannot wait for a survey.
   */
  public void onVerdictChange(Consumer<VerdictChange> listener) {
    listeners.add(requireNonNull(listener));
  }

  /**
   * Has each host that now has an executor read itself, and waits for them up to a limit. It runs
   * no job, and so works while every core is busy. If an executor is lost, another on its host
   * answers.
   */
  public ClusterSurvey survey(Duration limit) throws InterruptedException {
    checkArgument(!limit.isNegative() && !limit.isZero(), "the limit must be positive: %s", limit);
    long end = System.nanoTime() + limit.toNanos();
    Map<String, Answer> answers = new HashMap<>();
    Map<String, String> unanswered = new HashMap<>();
    synchronized (roster) {
      long id = ++lastSurvey;
      openSurveys.put(id, answers);
      try {
        Set<Host> asked = new HashSet<>();
        while (isAwaiting(asked, answers) && end - System.nanoTime() > 0) {
          NANOSECONDS.timedWait(roster, Math.min(end - System.nanoTime(), CHECK_NANOS));
        }
        String late = "no answer within " + limit.toMillis() + " ms";
        roster.silent().forEach(executor -> unanswered.put(executor, late));
        asked.removeIf(host -> answers.containsKey(host.name));
        asked.forEach(
            host -> unanswered.put(host.name, host.isGone() ? "its executors were lost" : late));
      } finally {
        openSurveys.remove(id);
      }
    }
    return ClusterSurvey.of(answers, unanswered);
  }

  private boolean isAwaiting(Set<Host> asked, Map<String, Answer> answers) {
    asked.addAll(roster.hosts());
    return !roster.silent().isEmpty()
        || asked.stream().anyMatch(host -> !host.isGone() && !answers.containsKey(host.name));
  }

  void update(Consumer<Roster> change) {
    synchronized (roster) {
      change.accept(roster);
    }
  }

  Reply receive(Poll poll) {
    HealthReport report =
        poll.health() == null ? null : RdmaJson.read(poll.health(), HealthReport.class);
    VerdictChange change = null;
    long wanted = 0;
    String history;
    synchronized (roster) {
      Host host = roster.heardFrom(poll.executor(), poll.machine());
      if (host == null || !host.speaksThrough(poll.executor())) {
        return new Reply(false, null, 0);
      }
      history =
          poll.history() == null && !poll.executor().equals(host.historian) ? host.history : null;
      if (poll.history() != null) {
        host.history = poll.history();
        host.historian = poll.executor();
      }
      Answer answer = poll.answer();
      if (answer != null) {
        // It was read after these surveys began, so it serves them all.
        openSurveys.headMap(answer.survey(), true).values().forEach(s -> s.put(host.name, answer));
      }
      if (!openSurveys.isEmpty() && !openSurveys.lastEntry().getValue().containsKey(host.name)) {
        wanted = openSurveys.lastKey();
      }
      if (report != null) {
        Optional<Verdict> earlier = Optional.ofNullable(verdicts.put(host.name, report.verdict()));
        List<Integer> stages = host.takeStages();
        if (earlier.orElse(Verdict.HEALTHY) != report.verdict()) {
          change = new VerdictChange(host.name, earlier, report, stages);
        }
      }
    }
    if (change != null) {
      announce(change);
    }
    return new Reply(true, history, wanted);
  }

  private void announce(VerdictChange change) {
    LOG.warn("RDMA host {}", change);
    for (Consumer<VerdictChange> listener : listeners) {
      try {
        listener.accept(change);
      } catch (RuntimeException e) {
        LOG.warn("A listener for RDMA verdicts failed", e);
      }
    }
  }
}
