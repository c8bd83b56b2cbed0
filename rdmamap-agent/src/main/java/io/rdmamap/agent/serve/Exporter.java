package io.rdmamap.agent.serve;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.watch.HealthMonitor;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/** Serves a host's metrics and its live verdict over HTTP, on threads of its own. */
public final class Exporter implements AutoCloseable {
  /** The watcher and the look may each wait for an adapter, and one thread is left to say so. */
  private final ScheduledExecutorService scheduler =
      Executors.newScheduledThreadPool(
          3, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rdmamap-look-%d").build());

  private final Server server;
  private final HealthMonitor monitor;
  private final RdmaMetrics metrics;

  private Exporter(
      Server server,
      HealthMonitor.Builder health,
      RdmaMetrics.Builder meters,
      Consumer<String> log) {
    this.server = server;
    this.monitor = health.start(scheduler, status -> log.accept(Pages.headline(status.report())));
    this.metrics = meters.health(monitor).build();
  }

  /**
   * Listens, takes the first look, and then answers. A request that comes meanwhile waits.
   *
   * @param log hears a line for the first verdict, and for each change of it
   * @throws java.io.UncheckedIOException if the address cannot be listened on
   */
  public static Exporter open(
      InetSocketAddress address,
      HealthMonitor.Builder health,
      RdmaMetrics.Builder meters,
      Consumer<String> log) {
    Server server = new Server(address);
    Exporter exporter = new Exporter(server, health, meters, log);
    server.start(new Pages(exporter.monitor, exporter.metrics)::get);
    return exporter;
  }

  /** Returns the port, which the kernel chose if it was given as 0. */
  public int port() {
    return server.port();
  }

  /** Lets the answers in progress end, for a few seconds at most, and stops. */
  @Override
  public void close() {
    server.stop();
    monitor.close();
    scheduler.shutdownNow();
    metrics.close();
  }
}
