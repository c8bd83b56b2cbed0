package io.rdmamap.fabric;

import static java.util.Objects.requireNonNull;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.PortId;
import io.rdmamap.fabric.internal.MadSource;
import io.rdmamap.fabric.internal.OwnAgent;
import io.rdmamap.internal.live.DirectSource;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Reads InfiniBand ports with 4 calls into the driver a sample, where sysfs takes 23.
 *
 * <pre>{@code
 * try (Sampler sampler = DirectCounters.on(RdmaDevices.host()).sampler()) { ... }
 * }</pre>
 *
 * <p>A port's {@code counters} come in two datagrams through its umad node, which as a rule only
 * root may open, and which is open only during a sample. Its {@code hw_counters} come in one call
 * from the host's {@link io.rdmamap.counter.CounterSource}, such as netlink, if it has one. Names
 * and values are those of sysfs, and nothing is reset.
 *
 * <p>Sysfs is still read for RoCE, Omni-Path, virtual functions, planes, a port that is not active,
 * a node that may not be opened, a root that is not this machine's, and an agent that is silent for
 * a second or counts other traffic than the files do. Such a port is tried again after 10 seconds,
 * then less often. {@link io.rdmamap.counter.Counter#source} tells which was used. When that
 * changes, the link's error counters keep their deltas, and the others have none for one interval.
 *
 * <p>A port that answers at an unchanged LID, with no new link event among the selected counters,
 * is taken to have kept its state and rate. Those are read at least every 10 seconds.
 */
public final class DirectCounters {
  private DirectCounters() {}

  /** Returns the host with direct reads for its snapshots and samplers. Nothing is opened yet. */
  public static RdmaHost on(RdmaHost host) {
    return on(host, (port, why) -> {});
  }

  /**
   * As {@link #on(RdmaHost)}, and tells why a port is read through sysfs.
   *
   * @param onFallback called after each failed try, on the thread that reads; it must not throw
   */
  public static RdmaHost on(RdmaHost host, BiConsumer<PortId, String> onFallback) {
    Source source = new Source(host.source(MadSource.class), requireNonNull(onFallback));
    return host.toBuilder().source(DirectSource.class, source).build();
  }

  private record Source(Optional<MadSource> datagrams, BiConsumer<PortId, String> onFallback)
      implements DirectSource {
    @Override
    public Asker asker(Question question) {
      return new OwnAgent(question, datagrams);
    }

    @Override
    public void fellBack(PortId port, String why) {
      onFallback.accept(port, why);
    }
  }
}
