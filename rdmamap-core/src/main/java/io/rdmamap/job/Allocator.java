package io.rdmamap.job;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.placement.Expectation;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Hands out a host's GPUs with their rails, each GPU to one job at a time.
 *
 * <pre>{@code
 * try (Lease lease = allocator.acquire(2)) {
 *   process.environment().putAll(lease.variables());
 * }
 * }</pre>
 *
 * <p>Each request reads the host afresh, so it gets no rail that has died and no GPU that has gone.
 * If the host has no deadline, an adapter is waited for 5 seconds. A request that cannot be met
 * throws {@link RdmaException} with the reason, and takes nothing.
 *
 * <p>An allocator knows only its own leases, so keep one for each host. Thread-safe. While a lease
 * is open, one daemon thread reads its counters, unless the host has a {@link
 * ScheduledExecutorService} as a source.
 */
public final class Allocator {
  private final RdmaHost host;
  private final Expectation expected;
  private final ScheduledExecutorService scheduler;

  /** Closing a lease takes no lock, since a request may be waiting for an adapter. */
  private final Set<Lease> open = new CopyOnWriteArraySet<>();

  private final Map<PciAddress, PciFunction> everSeen = new HashMap<>();

  private Allocator(RdmaHost host, Expectation expected) {
    this.host = Look.timed(host);
    this.expected = requireNonNull(expected);
    this.scheduler = host.source(ScheduledExecutorService.class).orElseGet(Allocator::ownScheduler);
  }

  /** Returns an allocator with no lease. It reads nothing yet. */
  public static Allocator of(RdmaHost host) {
    return of(host, Expectation.none());
  }

  /** As {@link #of(RdmaHost)}, for a host whose rails are declared. */
  public static Allocator of(RdmaHost host, Expectation expected) {
    return new Allocator(host, expected);
  }

  /** Its thread ends when no lease is open, so that an allocator needs no closing. */
  private static ScheduledExecutorService ownScheduler() {
    var scheduler =
        new ScheduledThreadPoolExecutor(
            1, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rdmamap-leases").build());
    scheduler.setRemoveOnCancelPolicy(true);
    scheduler.setKeepAliveTime(1, TimeUnit.SECONDS);
    scheduler.allowCoreThreadTimeOut(true);
    return scheduler;
  }

  /**
   * Leases this many free GPUs. Those whose rails are sound go before those that must borrow a rail
   * or have a slow one. Among equals it takes the closest together, from the smallest gap that they
   * fit, so that whole switches and NUMA nodes stay free.
   */
  public synchronized Lease acquire(int gpus) {
    checkArgument(gpus > 0, "ask for at least one GPU, not %s", gpus);
    return start(stock().anyGpus(gpus));
  }

  /** Leases these GPUs. */
  public synchronized Lease acquire(Collection<PciAddress> gpus) {
    checkArgument(!gpus.isEmpty(), "name at least one GPU");
    return start(stock().theseGpus(gpus));
  }

  /**
   * Leases this many rails that no lease has, and no GPU. A card's ports stay together, so there
   * may be more.
   */
  public synchronized Lease acquireRails(int count) {
    checkArgument(count > 0, "ask for at least one rail, not %s", count);
    return start(stock().anyRails(count));
  }

  /** Leases exactly these rails, which no lease may have, and no GPU. */
  public synchronized Lease acquireRails(Collection<PortId> rails) {
    checkArgument(!rails.isEmpty(), "name at least one rail");
    return start(stock().theseRails(rails));
  }

  /**
   * Takes back a lease of an earlier allocator, after this program was started again. It has the
   * GPUs, ports and variables that its job was given, even if some have since failed. Restore all
   * leases before any new request.
   *
   * @param saved what {@link Lease#save()} returned
   * @throws IllegalArgumentException if the text is no saved lease, or is damaged
   * @throws RdmaException if it is of another host or boot, or it or one of its GPUs is leased
   */
  public synchronized Lease restore(String saved) {
    Saved text = Saved.parse(saved);
    String boot = Lease.bootOf(host);
    if (!boot.isEmpty() && !text.get("boot").isEmpty() && !boot.equals(text.get("boot"))) {
      throw new RdmaException(
          "the lease was saved on another host or before a reboot, so its job has ended");
    } else if (open.stream().anyMatch(lease -> lease.id().equals(text.get("id")))) {
      throw new RdmaException("the lease " + text.get("id") + " is open already");
    }
    Share share = SavedShare.read(text, stock()::again);
    return start(text.get("id"), share, new Meter(host, share.ports(), text));
  }

  /** Returns the open leases, the oldest first. */
  public ImmutableList<Lease> leases() {
    return ImmutableList.copyOf(open);
  }

  /** Reads which GPUs a request could get now, by address. */
  public synchronized ImmutableList<PciFunction> freeGpus() {
    return stock().freeGpus();
  }

  private Stock stock() {
    Look look = new Look(host, expected, everSeen.values());
    // A GPU that could not be read may have lost its place on the bus.
    everSeen.putAll(Maps.filterKeys(look.gpus, gpu -> look.problemOf(gpu).isEmpty()));
    return new Stock(look, leases());
  }

  private Lease start(Share share) {
    return start(UUID.randomUUID().toString(), share, new Meter(host, share.ports()));
  }

  private Lease start(String id, Share share, Meter meter) {
    meter.read();
    Lease lease = new Lease(id, Lease.bootOf(host), share, meter, scheduler, open::remove);
    open.forEach(other -> meter.noteSharing(other.meter()));
    open.add(lease);
    return lease;
  }
}
