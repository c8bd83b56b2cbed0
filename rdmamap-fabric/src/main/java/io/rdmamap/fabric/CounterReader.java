package io.rdmamap.fabric;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.device.Problem;
import io.rdmamap.fabric.internal.Agent;
import io.rdmamap.fabric.internal.Capabilities;
import io.rdmamap.fabric.internal.CounterLayout;
import io.rdmamap.fabric.internal.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Reads all the counters of some ports, once. */
final class CounterReader {
  /** The names that a port stands for when its agent could not say which it has. */
  private static final CounterLayout USUAL = CounterLayout.of(true, true, false);

  private static final Failure UNLISTED =
      Failure.unsent(
          "this port is down, or on a subnet or in a partition that this host does not reach");

  private final class NodeReading {
    final FabricNode node;
    final SortedMap<Integer, CounterLayout.Values> ports = new TreeMap<>();
    long nanos = started;

    NodeReading(FabricNode node) {
      this.node = node;
    }

    void ask(Agent agent, CounterLayout layout, int port) {
      layout.ask(agent, port, node.isSwitch(), values -> take(port, values));
    }

    private void take(int port, CounterLayout.Values values) {
      ports.put(port, values);
      // A port that timed out must not shift the time of those that answered.
      nanos = values.failure() == null ? ticker.read() : nanos;
    }

    void fail(Failure failure, int[] numbers) {
      CounterLayout.Values failed = USUAL.failed(failure);
      IntStream.of(numbers).forEach(port -> ports.put(port, failed));
    }
  }

  private final Survey survey;
  private final Ticker ticker;
  private final long started;
  private final List<NodeReading> readings = new ArrayList<>();

  CounterReader(Survey survey, Ticker ticker) {
    this.survey = survey;
    this.ticker = ticker;
    this.started = ticker.read();
  }

  /**
   * Queues the wanted ports of a node. An adapter's port is asked only at its own LID: at another
   * port's, some adapters refuse, and mlx5 answers with that other port's numbers.
   */
  void add(FabricNode node, IntPredicate wanted) {
    NodeReading reading = new NodeReading(node);
    readings.add(reading);
    int[] ports = IntStream.rangeClosed(1, node.portCount()).filter(wanted).toArray();
    reading.fail(UNLISTED, ports);
    for (FabricPort address : node.ports()) {
      if (node.isSwitch()) {
        ask(reading, address, ports);
      } else if (wanted.test(address.number())) {
        ask(reading, address, address.number());
      }
    }
  }

  private void ask(NodeReading reading, FabricPort address, int... ports) {
    Subnet subnet = requireNonNull(survey.subnet(address.via()));
    survey.reach(subnet, address.lid(), null, (agent, path) -> ask(reading, agent, ports));
  }

  private void ask(NodeReading reading, Agent agent, int[] ports) {
    Capabilities.ask(
        agent,
        found -> IntStream.of(ports).forEach(port -> reading.ask(agent, found.counters(), port)),
        failure -> reading.fail(failure, ports));
  }

  CounterSnapshot read(Collection<Problem> known) {
    survey.run();
    List<DeviceCounters> devices = new ArrayList<>();
    List<Problem> problems = new ArrayList<>(known);
    for (NodeReading reading : readings) {
      devices.add(RemoteDevices.counters(reading.node, reading.ports, reading.nanos));
      problems.addAll(RemoteDevices.problems(reading.node, reading.ports));
    }
    return CounterSnapshot.of(devices, problems, started, RemoteDevices.ORIGIN);
  }
}
