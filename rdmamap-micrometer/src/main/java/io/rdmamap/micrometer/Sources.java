package io.rdmamap.micrometer;

import static io.rdmamap.micrometer.Metric.gauge;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads all sources side by side under one time limit, and says how each did. Not thread-safe. */
final class Sources {
  private static final Metric UP =
      gauge(
          "rdma.source.up",
          null,
          "1 if the source could be read, 0 if it, or a whole device or netdev, failed or was too slow.",
          "source");
  private static final Metric PROBLEMS =
      gauge(
          "rdma.source.problems",
          "problems",
          "Things that exist but could not be read in the latest sample.",
          "source");
  private static final Metric DURATION =
      gauge("rdma.sample.duration", Metric.SECONDS, "Time taken by the latest sample.");

  /** It starts no thread if the host's own deadline serves. */
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rdmamap-metrics-%d").build());

  private final RdmaHost watched;
  private final Deadline deadline;
  private final DeviceSource devices;
  private final @Nullable CableMetrics cables;
  private final @Nullable Source health;
  private final Map<String, Source> optional = new LinkedHashMap<>();

  Sources(Settings settings) {
    RdmaHost given = settings.host();
    watched = given;
    deadline =
        given
            .deadline()
            .filter(own -> own.limit().equals(settings.timeLimit()))
            .orElseGet(() -> Deadline.of(settings.timeLimit(), threads));
    RdmaHost host = given.toBuilder().deadline(deadline).build();
    if (settings.lanes() && isPresent("io.rdmamap.ethtool.LaneReader")) {
      optional.put("lanes", new LaneSource(given));
    }
    Supplier<CounterSnapshot> snapshots = settings.snapshots();
    if (snapshots != null) {
      PortMetrics metrics = new PortMetrics(settings.nodeExporterNames());
      optional.put(
          "snapshots",
          readout -> {
            CounterSnapshot snapshot = snapshots.get();
            readout.report(snapshot.problems());
            metrics.addCounters(snapshot.devices(), readout);
          });
    }
    boolean netlink = isPresent("io.rdmamap.netlink.RdmaNetlink");
    cables =
        netlink && settings.cables()
            ? new CableMetrics(host, settings.waitForModules() ? null : threads)
            : null;
    if (netlink) {
      host = ConnectionSource.withFallback(host);
      if (settings.connections()) {
        optional.put("connections", new ConnectionSource(given));
      }
    }
    devices = new DeviceSource(host, settings);
    health = settings.health() == null ? null : new HealthSource(settings.health());
  }

  private static boolean isPresent(String className) {
    try {
      Class.forName(className, false, Sources.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  Readout read() {
    long start = System.nanoTime();
    Map<String, Supplier<Readout>> begun = new LinkedHashMap<>();
    optional.forEach(
        (name, source) -> begun.put(name, deadline.start(watched, name, () -> read(source))));
    Readout all = new Readout();
    add(all, "sysfs", () -> read(devices));
    if (cables != null) {
      Inventory answering = devices.answering();
      begun.put("cables", deadline.start(watched, "cable meters", () -> cables.read(answering)));
    }
    begun.forEach((name, read) -> add(all, name, read));
    if (health != null) {
      add(all, "health", () -> read(health));
    }
    all.put(DURATION, List.of(), (System.nanoTime() - start) / 1e9);
    return all;
  }

  private static Readout read(Source source) {
    Readout readout = new Readout();
    source.read(readout);
    return readout;
  }

  private static void add(Readout all, String source, Supplier<Readout> read) {
    Readout part;
    try {
      part = read.get();
    } catch (RuntimeException | LinkageError e) {
      part = Readout.failure(source, e);
    }
    all.add(part);
    all.put(UP, List.of(source), part.hasFailed() ? 0 : 1);
    all.put(PROBLEMS, List.of(source), part.problems().size());
  }

  void close() {
    devices.close();
    optional.values().forEach(Source::close);
    threads.shutdown();
  }
}
