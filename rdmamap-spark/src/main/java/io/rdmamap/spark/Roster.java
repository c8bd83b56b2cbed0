package io.rdmamap.spark;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Which executors are on which host, and which stages they run. Not thread-safe. */
final class Roster {
  static final class Host {
    final String name;

    /** The links' history, for the next speaker, and the executor that gave it. */
    @Nullable String history;

    @Nullable String historian;

    /** The first speaks for the host. */
    private final List<Executor> executors = new ArrayList<>();

    /** The stages that ran here since {@link #takeStages}. */
    private final SortedSet<Integer> stages = new TreeSet<>();

    private Host(String name) {
      this.name = name;
    }

    boolean isGone() {
      return executors.isEmpty();
    }

    boolean speaksThrough(String executor) {
      return !isGone() && executors.get(0).id.equals(executor);
    }

    List<Integer> takeStages() {
      List<Integer> ran = List.copyOf(stages);
      stages.clear();
      executors.forEach(executor -> stages.addAll(executor.running.elementSet()));
      return ran;
    }
  }

  private static final class Executor {
    final String id;
    final String hostName;
    final Multiset<Integer> running = HashMultiset.create();
    @Nullable Host host;

    Executor(String id, String hostName) {
      this.id = id;
      this.hostName = hostName;
    }
  }

  private final Map<String, Executor> executors = new LinkedHashMap<>();
  private final Map<String, Host> byMachine = new LinkedHashMap<>();
  private final Map<String, Integer> namesakes = new HashMap<>();

  /**
   * Spark's event gives the host's name, since {@code PluginContext.hostname} throws on executors.
   */
  void add(String id, String hostName) {
    executors.putIfAbsent(id, new Executor(id, hostName));
  }

  /**
   * Returns the host of an executor that polls; null until Spark adds it, and once it is removed.
   */
  @Nullable Host heardFrom(String id, String machine) {
    Executor executor = executors.get(id);
    if (executor != null && executor.host == null) {
      executor.host =
          byMachine.computeIfAbsent(machine, unused -> new Host(unique(executor.hostName)));
      executor.host.executors.add(executor);
      executor.host.stages.addAll(executor.running.elementSet());
    }
    return executor == null ? null : executor.host;
  }

  private String unique(String name) {
    int count = namesakes.merge(name, 1, Integer::sum);
    return count == 1 ? name : name + "#" + count;
  }

  void remove(String id) {
    Executor executor = executors.remove(id);
    if (executor != null && executor.host != null) {
      executor.host.executors.remove(executor);
    }
  }

  void taskStarted(String id, int stage) {
    Executor executor = executors.get(id);
    if (executor != null) {
      executor.running.add(stage);
      if (executor.host != null) {
        executor.host.stages.add(stage);
      }
    }
  }

  void taskEnded(String id, int stage) {
    Executor executor = executors.get(id);
    if (executor != null) {
      executor.running.remove(stage);
    }
  }

  /** Returns the hosts that have an executor. */
  List<Host> hosts() {
    return byMachine.values().stream().filter(host -> !host.isGone()).toList();
  }

  /** Names the executors that have never polled, and whose host is therefore not known. */
  List<String> silent() {
    return executors.values().stream()
        .filter(executor -> executor.host == null)
        .map(executor -> executor.hostName + " (executor " + executor.id + ")")
        .toList();
  }
}
