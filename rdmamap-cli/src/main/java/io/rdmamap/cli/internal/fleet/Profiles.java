package io.rdmamap.cli.internal.fleet;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.json.RdmaJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gets a profile from whatever a user has of a host. */
public final class Profiles {
  private Profiles() {}

  /** Returns what a folder of hosts holds, as the shell's {@code *} would, or else the path. */
  static List<Path> hostsIn(Path path) {
    if (!Files.isDirectory(path) || isRoot(path)) {
      return List.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      List<Path> hosts =
          entries.filter(each -> !("" + each.getFileName()).startsWith(".")).sorted().toList();
      return hosts.isEmpty() ? List.of(path) : hosts;
    } catch (IOException | UncheckedIOException e) {
      return List.of(path); // Reading it gives the cause.
    }
  }

  private static boolean isRoot(Path folder) {
    try {
      RdmaHost.at(folder).deviceNames();
      return true;
    } catch (RdmaException e) {
      // A damaged root is one host that fails.
      return Files.exists(folder.resolve("sys")) || Files.exists(folder.resolve("class"));
    }
  }

  /**
   * Reads a root, a capture, a profile, or the output of {@code list --json}.
   *
   * @param limit the time limit for the devices of a root, which may be live
   * @throws RdmaException with the path and the cause
   */
  public static HostProfile read(Path path, @Nullable Duration limit) {
    if (Files.isDirectory(path)) {
      RdmaHost host = RdmaHost.at(path);
      return HostProfile.read(limit == null ? host : host.withDeadline(limit));
    }
    return RdmaJson.readProfile(path);
  }
}
