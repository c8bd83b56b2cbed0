package io.rdmamap.micrometer;

import static io.rdmamap.micrometer.Metric.gauge;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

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

  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rdmamap-metrics-%d").build());
  private final Duration timeLimit;
  private final DeviceWorkers devices;
  private final Map<String, Worker> optional = new LinkedHashMap<>();

  Sources(Settings settings) {
    timeLimit = settings.timeLimit();
    devices = new DeviceWorkers(settings);
    if (settings.lanes() && isPresent("io.rdmamap.ethtool.LaneReader")) {
      optional.put("lanes", new Worker(new LaneSource(settings.host())));
    }
    if (settings.connections() && isPresent("io.rdmamap.netlink.RdmaNetlink")) {
      optional.put("connections", new Worker(new ConnectionSource(settings.host())));
    }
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
    Supplier<Readout> sysfs = devices.start(threads, start);
    List<Worker.Read> reads =
        optional.entrySet().stream()
            .map(entry -> entry.getValue().start(entry.getKey(), threads))
            .toList();
    Readout all = new Readout();
    add(all, DeviceWorkers.SOURCE, sysfs.get());
    reads.forEach(read -> add(all, read.name(), read.await(start, timeLimit)));
    all.put(DURATION, List.of(), (System.nanoTime() - start) / 1e9);
    return all;
  }

  private static void add(Readout all, String source, Readout part) {
    all.add(part);
    all.put(UP, List.of(source), part.hasFailed() ? 0 : 1);
    all.put(PROBLEMS, List.of(source), part.problems().size());
  }

  void close() {
    devices.close();
    optional.values().forEach(Worker::close);
    threads.shutdown();
  }
}
