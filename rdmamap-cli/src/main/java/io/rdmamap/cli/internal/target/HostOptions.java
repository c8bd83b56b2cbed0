package io.rdmamap.cli.internal.target;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which host to look at. */
public final class HostOptions {
  @Option(
      names = "--root",
      paramLabel = "DIR|FILE",
      description =
          "The folder that holds sys/, a sysfs mount, or a capture file. Default: $RDMAMAP_ROOT, or /.")
  private @Nullable Path root;

  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "Look through the root of this process, such as one in a container.")
  private @Nullable Long pid;

  @Option(
      names = "--simulate",
      paramLabel = "PRESET",
      description = "Show a simulated host: laptop, roce-server, gpu-node, sriov-host or pod.")
  private @Nullable String preset;

  @Mixin private FilterOptions filter = new FilterOptions();

  public Target open() {
    return NetlinkTarget.around(choose());
  }

  private Target choose() {
    checkArgument(root == null || pid == null, "give --root or --pid, not both");
    if (preset != null) {
      checkArgument(root == null && pid == null, "--simulate cannot go with --root or --pid");
      return FakeTarget.simulate(preset, filter::narrow);
    }
    Path named = root != null || pid != null ? root : configuredRoot();
    if (named != null && Files.exists(named) && !Files.isDirectory(named)) {
      return FakeTarget.replay(named, filter::narrow);
    }
    RdmaHost whole =
        root != null
            ? RdmaHost.at(root)
            : pid != null ? RdmaHost.ofProcess(pid) : RdmaDevices.host();
    RdmaHost host = filter.narrow(whole);
    return () -> host;
  }

  /** The library reads these too, but cannot replay a capture. */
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
