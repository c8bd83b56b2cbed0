package io.rdmamap.fabric.internal;

import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.CounterField.Family;
import io.rdmamap.internal.live.DirectSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks a local port's performance agent for what its {@code counters} folder shows. The umad node
 * is open only during a read: closing it blocks while firmware hangs, and must do so where a
 * deadline covers it.
 */
public final class OwnAgent implements DirectSource.Asker {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
  private static final Limits LIMITS = new Limits(2, 1_000_000, SECOND, SECOND);

  private final DirectSource.Question question;
  private final MadTransport.Port port;
  private final Supplier<MadTransport> transports;
  private @Nullable CounterLayout layout;
  private int[] places = {};

  /** Creates an asker that uses the source, or else the running kernel. */
  public OwnAgent(DirectSource.Question question, Optional<MadSource> source) {
    this.question = question;
    this.port =
        new MadTransport.Port(question.port(), question.nodeGuid(), Optional.of(question.node()));
    UmadTransport kernel = new UmadTransport(question.root());
    this.transports = () -> source.map(MadSource::open).orElse(kernel);
  }

  @Override
  public long[] ask(int lid) {
    List<CounterLayout.Values> answer = new ArrayList<>(1);
    try (MadTransport transport = transports.get()) {
      Exchange exchange = new Exchange(transport, LIMITS, (ended, asked) -> {});
      Agent agent = new Agent(exchange, transport.attach(port), new Route(lid, 0, 0), 0);
      if (layout == null) {
        layout = layOut(hasWideTraffic(exchange, agent));
      }
      layout.ask(agent, port.id().number(), false, answer::add);
      exchange.run();
    }
    CounterLayout.Values values = answer.get(0);
    Failure failure = values.failure();
    if (failure != null) {
      fail(failure);
    }
    long[] numbers = new long[places.length];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = values.number(places[i]);
    }
    return numbers;
  }

  private CounterLayout layOut(boolean wideTraffic) {
    CounterLayout chosen = CounterLayout.asSysfs(question.wanted(), wideTraffic);
    places = question.wanted().stream().mapToInt(chosen::indexOf).toArray();
    for (int i = 0; i < places.length; i++) {
      if (places[i] < 0) {
        throw new RdmaException("no datagram is known to hold " + question.wanted().get(i));
      }
    }
    return chosen;
  }

  /** Repeats the choice that the kernel made when the device was registered. */
  private boolean hasWideTraffic(Exchange exchange, Agent agent) {
    if (question.files().contains("unicast_rcv_packets")) {
      return true;
    }
    List<Capabilities> answer = new ArrayList<>(1);
    Capabilities.ask(agent, answer::add, OwnAgent::fail);
    exchange.run();
    // An agent with counters that have no files did not answer the kernel, which then took 32 bits.
    CounterLayout offered = answer.get(0).counters();
    return offered.isExtended(Family.TRAFFIC) && !offered.isExtended(Family.CAST);
  }

  private static void fail(Failure failure) {
    throw new RdmaException(failure.problemKind(), "its agent " + failure.message(), null);
  }
}
