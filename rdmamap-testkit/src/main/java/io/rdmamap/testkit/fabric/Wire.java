package io.rdmamap.testkit.fabric;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.internal.MadTransport;
import io.rdmamap.fabric.internal.Route;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One user's umad nodes on a fake host. As the kernel does, it reports a request that is lost. */
final class Wire implements MadTransport {
  private static final int ADMINISTRATOR = 3;
  private static final int PERFORMANCE = 4;
  private static final long SHORTEST_SLEEP = TimeUnit.MILLISECONDS.toNanos(1);

  private record Arrival(long at, long order, Datagram datagram) {}

  private final Member member;
  private final Map<FakeNodePort, Channel> channels = new HashMap<>();
  private final Queue<Arrival> arrivals =
      new PriorityQueue<>(Comparator.comparingLong(Arrival::at).thenComparingLong(Arrival::order));
  private final SplittableRandom random = new SplittableRandom(1);
  private final long started = System.nanoTime();
  private @Nullable FakeFabric fabric;
  private long clock;

  Wire(Member member) {
    this.member = member;
  }

  @Override
  public Channel attach(Port port) {
    if (member.hasNothingToAsk()) {
      throw new RdmaException(Problem.Kind.UNSUPPORTED, "a capture has no fabric to ask", null);
    }
    FakeFabric joined = member.fabric();
    fabric = joined;
    synchronized (joined.lock) {
      if (joined.denied) {
        throw new RdmaException(
            Problem.Kind.DENIED, "cannot use the umad node: permission denied", null);
      }
      for (FakeNode node : joined.nodes) {
        FakeNode.Home home = node.home;
        if (home != null
            && home.member().equals(member)
            && home.device().name().equals(port.id().device())) {
          return channels.computeIfAbsent(node.port(port.id().number()), Outlet::new);
        }
      }
    }
    throw new RdmaException("it has not joined the fake fabric");
  }

  private final class Outlet implements Channel {
    private final FakeNodePort from;

    Outlet(FakeNodePort from) {
      this.from = from;
    }

    @Override
    public void send(Route route, byte[] mad, int timeoutMillis) {
      int lid = route.lid();
      if (!(mad[1] == ADMINISTRATOR && (mad[3] == 1 || mad[3] == 0x12))
          && !(mad[1] == PERFORMANCE && mad[3] == 1)) {
        throw new AssertionError("class " + mad[1] + ", method " + mad[3] + " is not a question");
      }
      FakeFabric joined = from.node.fabric;
      synchronized (joined.lock) {
        long timeout = TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
        ByteBuffer reply = joined.latency > timeout ? null : answer(route, mad);
        Datagram datagram =
            reply == null
                ? new Datagram(this, lid, true, ByteBuffer.wrap(Arrays.copyOf(mad, 24)))
                : new Datagram(this, lid, false, reply.put(3, (byte) (mad[3] | 0x80)));
        long at = nanos() + (reply == null ? timeout : joined.latency);
        arrivals.add(new Arrival(at, ++joined.requests, datagram));
        joined.mostInFlight = Math.max(joined.mostInFlight, arrivals.size());
      }
    }

    private @Nullable ByteBuffer answer(Route route, byte[] request) {
      int lid = route.lid();
      SubnetState subnet = from.subnet;
      FakeNodePort to = subnet == null ? null : subnet.byLid.get(lid);
      if (subnet == null
          || to == null
          || from.peer == null
          || !subnet.reaches(from.peer)
          || !subnet.reaches(to)
          || !(to.equals(from) || from.reaches(to, route.keyIndex()))
          || random.nextDouble() < from.loss
          || (!to.equals(from) && random.nextDouble() < to.loss)) {
        return null;
      } else if (request[1] == PERFORMANCE) {
        return to.node.silent ? null : PerformanceAgent.answer(to, request);
      }
      return lid == SubnetState.MANAGER_LID && subnet.running
          ? Administrator.answer(subnet, from, request)
          : null;
    }
  }

  @Override
  public @Nullable Datagram receive(long waitNanos) {
    Arrival next = arrivals.peek();
    long now = nanos();
    long until = next == null ? now + waitNanos : Math.min(next.at, now + waitNanos);
    if (fabric != null && fabric.realTime) {
      // Sleeping overshoots a reply's 100 microseconds by half.
      for (; until > now; now = nanos()) {
        LockSupport.parkNanos(until - now - SHORTEST_SLEEP);
      }
    } else if (until > now) {
      clock = until;
      if (fabric != null) {
        synchronized (fabric.lock) {
          fabric.clock += until - now;
        }
      }
    }
    return next != null && next.at <= until ? arrivals.remove().datagram : null;
  }

  @Override
  public long nanos() {
    return fabric != null && fabric.realTime ? System.nanoTime() - started : clock;
  }

  @Override
  public void close() {
    arrivals.clear();
  }
}
