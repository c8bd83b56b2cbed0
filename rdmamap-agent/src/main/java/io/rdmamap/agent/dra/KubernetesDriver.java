package io.rdmamap.agent.dra;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.RdmaException;
import io.rdmamap.watch.HealthMonitor;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The driver {@code rdmamap.io} of one node: it offers the node's ports to the scheduler, and gives
 * them to the pods that claim them.
 *
 * @param node the node's name in the cluster
 * @param kubelet the kubelet's folder, at the path that the kubelet knows it by
 * @param cdi a folder in which the container runtime looks for specs
 * @param log hears a line for each thing done or refused, from any thread
 */
public record KubernetesDriver(String node, Path kubelet, Path cdi, Consumer<String> log) {
  /** The size of {@code sun_path}, less what the JDK keeps for itself. */
  private static final int LONGEST_SOCKET = 106;

  private static final int LONGEST_PAUSE_SECONDS = 30;

  /** For a change that neither the monitor nor the watch tells of. */
  private static final int RECHECK_SECONDS = 300;

  /**
   * Serves until the thread is interrupted, and waits out an API server or a kubelet that is away.
   * Pods that run need no driver, so it may be stopped or killed at any time.
   *
   * @param host should have a deadline, so that a hung adapter costs only its own ports
   * @param monitor the settings of a monitor of that host
   * @throws RdmaException if it cannot serve on this node
   */
  public void run(RdmaHost host, HealthMonitor.Builder monitor) throws InterruptedException {
    run(host, monitor, () -> new ApiServer(log));
  }

  void run(RdmaHost host, HealthMonitor.Builder settings, Supplier<Cluster> connect)
      throws InterruptedException {
    Semaphore changes = new Semaphore(0);
    ScheduledExecutorService scheduler =
        Executors.newScheduledThreadPool(
            2, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rdmamap-monitor").build());
    try (HealthMonitor monitor = settings.onUpdate(status -> changes.release()).start(scheduler);
        Closer open = Closer.create()) {
      Supply first = new Supply(host, monitor.status());
      first.requireSharedNamespaces();
      var unused = first.slices(node, 0, List.of()); // Refuses a name that no node can have.
      Cluster cluster = connect.get();
      open.register(cluster::close);
      // A rail may have died since the monitor last looked.
      Supplier<Supply> look = () -> new Supply(host, monitor.look());
      listen(new Preparer(node, cluster, look, new CdiFolder(cdi), log), open);
      cluster.watchSlices(node, changes::release);
      Publisher publisher = new Publisher(node, cluster, log);
      repeat(() -> publisher.publish(new Supply(host, monitor.status())), changes);
    } catch (IOException e) {
      throw new RdmaException("cannot serve the kubelet of " + kubelet + ": " + e);
    } finally {
      scheduler.shutdownNow();
    }
  }

  private void listen(Preparer preparer, Closer open) throws IOException {
    Path registry = kubelet.toAbsolutePath().resolve("plugins_registry");
    Path registration = registry.resolve(Claim.DRIVER + "-reg.sock");
    Path own = registry.resolveSibling("plugins").resolve(Claim.DRIVER);
    checkArgument(
        registration.toString().getBytes(UTF_8).length <= LONGEST_SOCKET,
        "%s is too long for the path of a socket",
        registration);
    if (!Files.isDirectory(registry)) {
      throw new RdmaException(kubelet + " is no kubelet's folder: it has no plugins_registry");
    }
    Files.createDirectories(own);
    Files.createDirectories(cdi);
    if (open.register(FileChannel.open(own.resolve("lock"), CREATE, WRITE)).tryLock() == null) {
      throw new RdmaException(
          "another " + Claim.DRIVER + " driver serves the kubelet of " + kubelet);
    }
    // The kubelet calls as soon as it sees the second socket.
    Path endpoint = own.resolve("dra.sock");
    open.register(UnixServer.start(endpoint, KubeletProtocol.plugin(preparer, log)));
    open.register(UnixServer.start(registration, KubeletProtocol.registration(endpoint, log)));
    log.accept("waits for the kubelet at " + registration);
  }

  /** Publishes at each change, at most once a second, and ever more slowly while it fails. */
  private void repeat(Runnable publish, Semaphore changes) throws InterruptedException {
    for (int pause = 1; ; ) {
      changes.drainPermits();
      try {
        publish.run();
        pause = 1;
      } catch (RdmaException e) {
        pause = Math.min(2 * pause, LONGEST_PAUSE_SECONDS);
        log.accept("cannot publish, and tries again in " + pause + " s: " + e.getMessage());
        changes.release();
      }
      SECONDS.sleep(pause);
      var unused = changes.tryAcquire(RECHECK_SECONDS, SECONDS);
    }
  }
}
