package io.rdmamap.cli.internal.host;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.testkit.HostFault;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which host to look at. */
public final class HostOptions {
  public static final Duration USUAL_TIMEOUT = Duration.ofSeconds(20);

  /** A simulated adapter that answers at all does so at once. */
  private static final Duration SIMULATED_HANG_TIMEOUT = Duration.ofSeconds(3);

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

  @Option(
      names = "--fault",
      paramLabel = "NAME",
      description =
          "Give a rail of the simulated host a fault: dead-rail, slow-link, worn-cable or hung-adapter. Repeat it to hurt more rails.")
  private List<String> faults = new ArrayList<>();

  @Mixin private FilterOptions filter = new FilterOptions();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description =
          "Give up on a device that takes longer, such as 5 or 500ms, and show the others. Default: 20s, or 3s for serve and for a simulated hung adapter.")
  private @Nullable Duration timeout;

  public Target open() {
    return open(false);
  }

  /**
   * Opens the host.
   *
   * @param watched whether a simulated link should slow down only once time passes, which is the
   *     one way to tell on a host that has no other rail to compare it with
   */
  public Target open(boolean watched) {
    Target whole = choose(watched);
    Duration usual =
        faults().contains(HostFault.HUNG_ADAPTER) ? SIMULATED_HANG_TIMEOUT : USUAL_TIMEOUT;
    RdmaHost host = whole.host().withDeadline(timeout != null ? timeout : usual);
    return new Target(RdmaNetlink.withFallback(filter.narrow(host)), whole.label(), whole.clock());
  }

  /** Returns whether a simulated fault is one that a single look may not show. */
  public boolean hasGradualFault() {
    return faults().contains(HostFault.SLOW_LINK) || faults().contains(HostFault.WORN_CABLE);
  }

  private List<HostFault> faults() {
    List<HostFault> named = new ArrayList<>();
    for (String name : faults) {
      named.add(HostFault.named(name));
    }
    return named;
  }

  private Target choose(boolean watched) {
    checkArgument(
        faults.isEmpty() || preset != null,
        "--fault needs --simulate, such as --simulate gpu-node");
    checkArgument(root == null || pid == null, "give --root or --pid, not both");
    if (preset != null) {
      checkArgument(root == null && pid == null, "--simulate cannot go with --root or --pid");
      return Target.simulated(HostPreset.named(preset), faults(), watched);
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
