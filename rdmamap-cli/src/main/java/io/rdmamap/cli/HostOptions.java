package io.rdmamap.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which host to look at. */
final class HostOptions {
  @Option(
      names = "--root",
      paramLabel = "DIR",
      description = "The folder that holds sys/, or a sysfs mount. Default: $RDMAMAP_ROOT, or /.")
  private @Nullable Path root;

  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "Look through the root of this process, such as one in a container.")
  private @Nullable Long pid;

  @Mixin private FilterOptions filter = new FilterOptions();

  Target open() {
    checkArgument(root == null || pid == null, "give --root or --pid, not both");
    RdmaHost whole =
        root != null
            ? RdmaHost.at(root)
            : pid != null ? RdmaHost.ofProcess(pid) : RdmaDevices.host();
    RdmaHost host = filter.narrow(whole);
    return () -> host;
  }
}
