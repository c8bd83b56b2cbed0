package io.rdmamap.job;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.live.BootId;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A job's hold on some GPUs and rails, until it is closed. Thread-safe. */
public final class Lease implements AutoCloseable {
  private final String id;
  private final String boot;
  private final Share share;
  private final Meter meter;
  private final Future<?> readings;
  private final Consumer<Lease> release;

  Lease(
      String id,
      String boot,
      Share share,
      Meter meter,
      ScheduledExecutorService scheduler,
      Consumer<Lease> release) {
    this.id = id;
    this.boot = boot;
    this.share = share;
    this.meter = meter;
    this.release = release;
    long seconds = Meter.INTERVAL.toSeconds();
    this.readings =
        scheduler.scheduleWithFixedDelay(meter::read, seconds, seconds, TimeUnit.SECONDS);
  }

  static String bootOf(RdmaHost host) {
    return BootId.of(host.root()).or(() -> BootId.ofMount(host.root())).orElse("");
  }

  /** Returns a name that no other lease has, and that this one keeps when it is restored. */
  public String id() {
    return id;
  }

  /** Returns all that the job was given, as it was then. */
  public Share share() {
    return share;
  }

  /** Returns the job's GPUs, by address. */
  public ImmutableList<PciFunction> gpus() {
    return share.gpus();
  }

  /** Returns the job's rails, in order. */
  public ImmutableList<PortId> ports() {
    return share.ports();
  }

  /** Returns the environment of all the job's processes on this host. */
  public ImmutableMap<String, String> variables() {
    return share.variables();
  }

  /** Returns the uverbs nodes of the job's ports, and rdma_cm. */
  public ImmutableList<CharDevice> deviceNodes() {
    return share.deviceNodes();
  }

  /** Reads what the job's ports have counted since the lease began. Closing ends the count. */
  public Usage usage() {
    return meter.usage(share.ports());
  }

  /**
   * As {@link #usage()}, for one of its {@link #ports()}.
   *
   * @throws IllegalArgumentException if the lease has no such port
   */
  public Usage usage(PortId port) {
    if (!ports().contains(port)) {
      throw port.notAmong(ports());
    }
    return meter.usage(List.of(port));
  }

  /**
   * Returns a text from which {@link Allocator#restore} rebuilds this lease, with its counts as
   * they were last read.
   */
  public String save() {
    Saved saved = new Saved();
    saved.put("id", id);
    saved.put("boot", boot);
    SavedShare.write(share, saved);
    meter.saveTo(saved);
    return saved.toString();
  }

  Meter meter() {
    return meter;
  }

  /** Reads the counters a last time, and frees the GPUs and rails. Closing again does nothing. */
  @Override
  public void close() {
    readings.cancel(false);
    try {
      meter.stop();
    } finally {
      release.accept(this);
    }
  }

  @Override
  public String toString() {
    return "Lease{gpus="
        + Lists.transform(gpus(), PciFunction::address)
        + ", ports="
        + ports()
        + "}";
  }
}
