package io.rdmamap.cli.internal.host;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which host to look at. */
public final class HostOptions {
  public static final Duration USUAL_TIMEOUT = Duration.ofSeconds(20);

  @Option(
      names = "--root",
      paramLabel = "DIR|FILE",
      description =
          "The folder that holds sys/, a sysfs mount, or a capture (- is standard input). Default: $RDMAMAP_ROOT, or /.")
  private @Nullable Path root;

  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "Look through the root of this process, such as one in a container.")
  private @Nullable Long pid;

  @Option(
      names = "--simulate",
      paramLabel = "PRESET",
      description =
          "Show a simulated host: laptop, roce-server, gpu-node, sriov-host, pod, switchdev, connectx8 or b200-node.")
  private @Nullable String preset;

  @Mixin private FilterOptions filter = new FilterOptions();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description =
          "Give up on a device that takes longer, such as 5 or 500ms, and show the others. Default: 20s.")
  private Duration timeout = USUAL_TIMEOUT;

  public Target open() {
    Target whole = choose();
    RdmaHost host = whole.host();
    return new Target(
        RdmaNetlink.withFallback(filter.narrow(timed(host, timeout))),
        whole.label(),
        whole.clock());
  }

  /** The threads are daemons that end when idle, so that the pool needs no shutting down. */
  public static RdmaHost timed(RdmaHost host, Duration limit) {
    Executor threads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            2,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            // Guava's factory formats each name, for which the JDK loads its locales.
            read -> {
              Thread thread = new Thread(read, "rdmamap-read");
              thread.setDaemon(true);
              return thread;
            });
    return host.toBuilder().deadline(Deadline.of(limit, threads)).build();
  }

  private Target choose() {
    checkArgument(root == null || pid == null, "give --root or --pid, not both");
    if (preset != null) {
      checkArgument(root == null && pid == null, "--simulate cannot go with --root or --pid");
      return Target.simulated(HostPreset.named(preset));
    }
    Path named = root != null || pid != null ? root : configuredRoot();
    if (named != null
        && (named.toString().equals("-") || (Files.exists(named) && !Files.isDirectory(named)))) {
      return Target.replayed(named);
    }
    return Target.real(
        root != null
            ? RdmaHost.at(root)
            : pid != null ? RdmaHost.ofProcess(pid) : RdmaDevices.host());
  }

  /** The library reads these too, but takes only a folder. */
  private static @Nullable Path configuredRoot() {
    String name = System.getProperty("rdmamap.root", "");
    name = name.isBlank() ? System.getenv().getOrDefault("RDMAMAP_ROOT", "") : name;
    try {
      return name.isBlank() ? null : Path.of(name);
    } catch (InvalidPathException e) {
      return null; // The library refuses it, with the cause.
    }
  }
}
