package io.rdmamap.fabric;

import static java.math.RoundingMode.CEILING;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.IntMath;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.Reading;
import io.rdmamap.fabric.internal.Agent;
import io.rdmamap.fabric.internal.Capabilities;
import io.rdmamap.fabric.internal.CounterLayout;
import io.rdmamap.fabric.internal.CounterLayout.Values;
import io.rdmamap.fabric.internal.Failure;
import io.rdmamap.fabric.internal.PathRecord;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The error counters behind one LID in one sweep: a port of an adapter, or all ports of a switch.
 * It usually takes one request. It does not change after its sweep.
 */
final class ErrorReading {
  private record Sample(Values values, long nanos) {}

  /** Behind a sum that stands still, so many ports are asked in every sweep. */
  private static final int ALWAYS_CHECKED = 8;

  /** Where there are more, each has its turn within so many sweeps, or when it is this old. */
  private static final int STALEST_SWEEPS = 4;

  private static final long STALEST_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final boolean isSwitch;
  private final int firstPort;
  private final long nanos;
  private final Values[] current;

  /** What each port gave when it last answered, so that a missed sweep loses no error. */
  private final @Nullable Sample[] baseline;

  /** When each port was last asked. */
  private final long[] askedAt;

  /** The index after the last port that had its turn. */
  private int nextTurn;

  private @Nullable Capabilities capabilities;
  private @Nullable PathRecord path;

  /** The sum that a switch gave when {@link #current} was read, if that was read whole. */
  private @Nullable Values sum;

  ErrorReading(FabricNode node, FabricPort address, long nanos, @Nullable ErrorReading earlier) {
    this.isSwitch = node.isSwitch();
    this.firstPort = isSwitch ? 1 : address.number();
    this.nanos = nanos;
    this.current = new Values[isSwitch ? node.portCount() : 1];
    this.baseline = new Sample[current.length];
    this.askedAt = new long[current.length];
    if (earlier != null && earlier.isSwitch == isSwitch && earlier.size() == size()) {
      capabilities = earlier.hasFailures() ? null : earlier.capabilities; // New firmware, perhaps.
      path = earlier.hasFailures() ? null : earlier.path;
      sum = earlier.sum;
      nextTurn = earlier.nextTurn;
      System.arraycopy(earlier.askedAt, 0, askedAt, 0, size());
      for (int i = 0; i < size(); i++) {
        current[i] = earlier.current[i];
        baseline[i] =
            current[i].failure() == null
                ? new Sample(current[i], earlier.nanos)
                : earlier.baseline[i];
      }
    }
  }

  static NodePort key(FabricNode node, FabricPort address) {
    return new NodePort(node.nodeGuid(), address.number());
  }

  static SortedMap<Integer, Values> portsOf(FabricNode node, Map<NodePort, ErrorReading> readings) {
    SortedMap<Integer, Values> ports = new TreeMap<>();
    for (FabricPort address : node.ports()) {
      ErrorReading reading = requireNonNull(readings.get(key(node, address)));
      for (int i = 0; i < reading.size(); i++) {
        ports.put(reading.port(i), reading.current[i]);
      }
    }
    return ports;
  }

  void ask(Survey survey, Subnet subnet, int lid) {
    survey.reach(subnet, lid, path, this::ask);
  }

  private void ask(Agent agent, @Nullable PathRecord along) {
    path = along;
    if (!isSwitch) {
      askAdapter(agent);
    } else if (capabilities != null) {
      askSwitch(agent, capabilities);
    } else {
      Capabilities.ask(agent, found -> askSwitch(agent, found), this::fail);
    }
  }

  /** What an adapter can do matters only once a narrow counter is full. */
  private void askAdapter(Agent agent) {
    askPort(
        agent,
        firstPort,
        values -> {
          current[0] = values;
          if (capabilities == null && values.mayBeFull(false)) {
            Capabilities.ask(agent, found -> widen(agent, found), this::fail);
          }
        });
  }

  private void widen(Agent agent, Capabilities found) {
    capabilities = found;
    if (!found.errors().equals(CounterLayout.ERRORS)) {
      askAdapter(agent);
    }
  }

  private void askSwitch(Agent agent, Capabilities found) {
    capabilities = found;
    if (found.sumsPorts()) {
      askPort(agent, CounterLayout.ALL_PORTS, total -> takeSum(agent, total));
    } else {
      askEachPort(agent, null);
    }
  }

  private void takeSum(Agent agent, Values total) {
    Failure failure = total.failure();
    if (failure != null && failure.kind() != Failure.Kind.REFUSED) {
      fail(failure);
    } else if (total.isZero()) {
      sum = total;
      Arrays.fill(current, total);
    } else if (sum == null || !total.isSameAs(sum) || total.mayBeFull(true)) {
      askEachPort(agent, total);
    } else {
      checkBehind(agent, total);
    }
  }

  /**
   * A sum also stands still if one port is reset while another rises by as much. Only a port that
   * had errors can have been reset, so those are asked, and if they are unchanged all ports are.
   * Where the ports never added up to the sum, that proves nothing, and every port takes turns.
   */
  private void checkBehind(Agent agent, Values total) {
    boolean addsUp = total.isSumOf(current);
    int[] suspects =
        IntStream.range(nextTurn, nextTurn + size())
            .map(i -> i % size())
            .filter(i -> !addsUp || !current[i].isZero())
            .toArray();
    int turns = Math.max(ALWAYS_CHECKED, IntMath.divide(suspects.length, STALEST_SWEEPS, CEILING));
    long oldest = IntStream.of(suspects).mapToLong(i -> nanos - askedAt[i]).max().orElse(0);
    boolean[] changed = {false};
    for (int n = 0; n < suspects.length && (n < turns || oldest >= STALEST_NANOS); n++) {
      int index = suspects[n];
      Values known = current[index];
      askedAt[index] = nanos;
      nextTurn = index + 1;
      askPort(
          agent,
          port(index),
          values -> {
            if (!values.isSameAs(known) && !changed[0]) {
              changed[0] = true;
              // It may have happened at any time since all was last certain.
              Arrays.setAll(baseline, i -> new Sample(current[i], nanos - oldest));
              askEachPort(agent, total);
            }
          });
    }
  }

  private void askEachPort(Agent agent, @Nullable Values total) {
    sum = total;
    Arrays.fill(askedAt, nanos);
    for (int i = 0; i < size(); i++) {
      int index = i;
      askPort(
          agent,
          port(i),
          values -> {
            current[index] = values;
            sum = values.failure() == null ? sum : null;
          });
    }
  }

  private void askPort(Agent agent, int port, Consumer<Values> then) {
    layout().ask(agent, port, isSwitch, then);
  }

  private CounterLayout layout() {
    return capabilities == null ? CounterLayout.ERRORS : capabilities.errors();
  }

  void fail(Failure failure) {
    sum = null;
    Arrays.fill(current, layout().failed(failure));
  }

  int size() {
    return current.length;
  }

  int port(int index) {
    return firstPort + index;
  }

  Values values(int index) {
    return current[index];
  }

  /** Returns whether any port that answered has numbers that it did not have before. */
  boolean hasNews() {
    for (int i = 0; i < size(); i++) {
      if (hasMoved(i) || (baseline[i] == null && isWorthTelling(i))) {
        return true;
      }
    }
    return false;
  }

  boolean hasFailures() {
    for (Values values : current) {
      if (values.failure() != null) {
        return true;
      }
    }
    return false;
  }

  boolean isWorthTelling(int index) {
    return hasMoved(index) || (current[index].failure() == null && !current[index].isZero());
  }

  boolean hasMoved(int index) {
    Sample before = baseline[index];
    return before != null
        && current[index].failure() == null
        && !current[index].isSameAs(before.values);
  }

  ImmutableMap<String, Change> moved(int index) {
    ImmutableMap.Builder<String, Change> moved = ImmutableMap.builder();
    if (hasMoved(index)) {
      Sample before = requireNonNull(baseline[index]);
      CounterSet then = before.values.toSet();
      for (Counter now : current[index].toSet().counters()) {
        Reading earlier = then.reading(now.name());
        if (!earlier.value().equals(now.reading().value())) {
          moved.put(
              now.name(),
              Change.between(earlier, now.reading(), Duration.ofNanos(nanos - before.nanos)));
        }
      }
    }
    return moved.build();
  }
}
