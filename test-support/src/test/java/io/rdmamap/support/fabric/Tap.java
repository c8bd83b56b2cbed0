package io.rdmamap.support.fabric;

import io.rdmamap.fabric.internal.MadTransport;
import io.rdmamap.fabric.internal.Route;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Sits on a transport: records what is sent, and puts something else in place of what arrives. */
public final class Tap implements MadTransport {
  public record Sent(long nanos, Route route, ByteBuffer mad) {
    public int lid() {
      return route.lid();
    }

    public boolean isWholeTable() {
      return mad.get(3) == 0x12 && mad.getLong(48) == 0;
    }
  }

  public final List<Sent> sent = new ArrayList<>();
  public Function<Datagram, List<Datagram>> meddle = List::of;
  public final AtomicInteger closings = new AtomicInteger();
  public Runnable onClose = () -> {};
  private final Map<Channel, Channel> wrappers = new HashMap<>();
  private final Deque<Datagram> queued = new ArrayDeque<>();
  private MadTransport real;

  public MadTransport on(MadTransport transport) {
    real = transport;
    return this;
  }

  public static Datagram changed(Datagram datagram, Function<ByteBuffer, ByteBuffer> change) {
    ByteBuffer copy =
        ByteBuffer.allocate(datagram.mad().limit())
            .put(0, datagram.mad(), 0, datagram.mad().limit());
    return new Datagram(
        datagram.channel(), datagram.lid(), datagram.timedOut(), change.apply(copy));
  }

  @Override
  public Channel attach(Port port) {
    return wrappers.computeIfAbsent(
        real.attach(port),
        channel ->
            (route, mad, timeout) -> {
              sent.add(new Sent(nanos(), route, ByteBuffer.wrap(mad.clone())));
              channel.send(route, mad, timeout);
            });
  }

  @Override
  public Datagram receive(long waitNanos) {
    Datagram next = queued.isEmpty() ? real.receive(waitNanos) : null;
    if (next != null) {
      queued.addAll(
          meddle.apply(
              new Datagram(wrappers.get(next.channel()), next.lid(), next.timedOut(), next.mad())));
    }
    return queued.poll();
  }

  @Override
  public long nanos() {
    return real.nanos();
  }

  @Override
  public void close() {
    closings.incrementAndGet();
    onClose.run();
    real.close();
  }
}
