package io.rdmamap.health;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.rails.RailClues;
import io.rdmamap.queue.KernelLog;
import io.rdmamap.settings.HostSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of a host at one moment and, after {@link #since}, at an earlier one. It holds at
 * most those two moments, so a monitor may chain calls for ever.
 */
public final class Evidence {
  private static final HostSettings NO_SETTINGS =
      new HostSettings(
          ImmutableList.of(),
          ImmutableList.of(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          false,
          ImmutableList.of());

  private final Inventory inventory;
  private final ImmutableMap<Class<?>, Object> inputs;
  private final ImmutableMap<Class<?>, Problem> failures;
  private final @Nullable Evidence earlier;
  private final @Nullable CounterDelta delta;

  private Evidence(
      Inventory inventory,
      Map<Class<?>, Object> inputs,
      Map<Class<?>, Problem> failures,
      @Nullable Evidence earlier) {
    this.inventory = requireNonNull(inventory);
    this.inputs = ImmutableMap.copyOf(inputs);
    this.failures = ImmutableMap.copyOf(failures);
    this.earlier = earlier;
    CounterSnapshot before = earlier == null ? null : earlier.counters().orElse(null);
    CounterSnapshot now = (CounterSnapshot) inputs.get(CounterSnapshot.class);
    this.delta = before == null || now == null ? null : now.since(before);
  }

  /** Returns evidence for the rules that need no counters. */
  public static Evidence of(Inventory inventory) {
    return new Evidence(inventory, ImmutableMap.of(), Map.of(), null);
  }

  /** Returns evidence of an inventory and the counters that were read with it. */
  public static Evidence of(Inventory inventory, CounterSnapshot counters) {
    return of(inventory).with(CounterSnapshot.class, counters);
  }

  /** Returns this evidence with an input, keyed by its type, in place of what a probe gave. */
  public <T> Evidence with(Class<T> type, T input) {
    Map<Class<?>, Object> more = new LinkedHashMap<>(inputs);
    more.put(type, type.cast(requireNonNull(input)));
    return new Evidence(
        inventory, more, Maps.filterKeys(failures, key -> !type.equals(key)), earlier);
  }

  /**
   * Returns this evidence with the cause for which an input that was asked for, such as the {@link
   * KernelLog} or a {@link LinkHistory}, could not be had. The verdict is then {@code UNKNOWN} at
   * best, while the other rules still have their say.
   */
  public Evidence lacking(Class<?> type, Problem why) {
    Map<Class<?>, Problem> more = new LinkedHashMap<>(failures);
    more.put(type, why);
    return new Evidence(inventory, inputs, more, earlier);
  }

  /** Returns why an input is missing, at this moment or else at the earlier one. */
  Optional<Problem> failure(Class<?> type) {
    return Optional.ofNullable(failures.get(type))
        .or(() -> earlier().flatMap(before -> before.failure(type)));
  }

  /** Returns this evidence with the overruns and the adapter faults of a kernel log. */
  public Evidence withKernelLog(KernelLog log) {
    return with(KernelLog.class, log);
  }

  /**
   * Returns this evidence together with an earlier one, which rules about change need.
   *
   * @throws IllegalArgumentException if the counters of {@code earlier} were read after these
   */
  public Evidence since(Evidence earlier) {
    Evidence before = new Evidence(earlier.inventory, earlier.inputs, earlier.failures, null);
    return new Evidence(inventory, inputs, failures, before);
  }

  /** Returns the devices and ports, in or out of any policy's scope. */
  public Inventory inventory() {
    return inventory;
  }

  /** Returns the counters, if they were read. */
  public Optional<CounterSnapshot> counters() {
    return input(CounterSnapshot.class);
  }

  List<Counter> countersOf(PortId port) {
    return counters()
        .flatMap(all -> all.port(port))
        .map(PortCounters::counters)
        .orElse(ImmutableList.of());
  }

  RailClues clues() {
    return input(RailClues.class).orElse(RailClues.NONE);
  }

  /** Evidence without settings is judged as settings that show nothing. */
  HostSettings settings() {
    return input(HostSettings.class).orElse(NO_SETTINGS);
  }

  /** Returns how the counters moved, if they were read at both moments. */
  public Optional<CounterDelta> delta() {
    return Optional.ofNullable(delta);
  }

  public <T> Optional<T> input(Class<T> type) {
    return Optional.ofNullable(type.cast(inputs.get(type)));
  }

  /**
   * Returns what the inventory, counters and settings lack at this moment, and the probes that
   * failed.
   */
  public ImmutableList<Problem> problems() {
    ImmutableSet.Builder<Problem> problems = ImmutableSet.builder();
    problems.addAll(inventory.problems());
    counters().ifPresent(counters -> problems.addAll(counters.problems()));
    input(HostSettings.class).ifPresent(settings -> problems.addAll(settings.problems()));
    failures.values().stream()
        .filter(problem -> problem.kind() != Problem.Kind.UNSUPPORTED)
        .forEach(problems::add);
    return problems.build().asList();
  }

  /** Returns the earlier moment, with its own inputs. */
  public Optional<Evidence> earlier() {
    return Optional.ofNullable(earlier);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Evidence that
        && inventory.equals(that.inventory)
        && inputs.equals(that.inputs)
        && failures.equals(that.failures)
        && earlier().equals(that.earlier());
  }

  @Override
  public int hashCode() {
    return 31 * inventory.hashCode() + inputs.hashCode();
  }

  @Override
  public String toString() {
    List<String> types =
        inputs.keySet().stream()
            .filter(type -> type != Gathering.Extent.class)
            .map(Class::getSimpleName)
            .toList();
    return "Evidence{devices=%s, inputs=%s, moments=%s}"
        .formatted(inventory.devices().size(), types, earlier == null ? 1 : 2);
  }
}
