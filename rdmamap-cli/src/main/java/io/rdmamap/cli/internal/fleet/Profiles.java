package io.rdmamap.cli.internal.fleet;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.cli.internal.host.HostOptions;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.text.Decoder;
import io.rdmamap.internal.text.Pasted;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.netlink.qos.QosReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gets a profile from whatever a user has of a host. */
public final class Profiles {
  private static final int MAX_BYTES = 64 << 20;

  // How each form begins. A capture or a profile whose first line is damaged says so itself.
  private static final Pattern CAPTURE = Pattern.compile("(?i)#?\\h*rdmamap.capture\\h+\\d.*");
  private static final Pattern PROFILE = Pattern.compile("(?i)rdmamap\\h+profile\\h+\\d.*");
  private static final Pattern JSON = Pattern.compile("\\{\\h*(\".*)?");

  private Profiles() {}

  static HostProfile of(RdmaHost host) {
    Inventory inventory = host.inventory();
    return HostProfile.read(host, inventory)
        .withQos(Deadline.within(host, "qos", () -> QosReader.of(host).read(inventory)));
  }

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
      return of(limit == null ? host : HostOptions.timed(host, limit));
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(path)) {
      bytes = Decoder.unpack(in, path.toString()).readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new RdmaException("cannot read " + path + ": " + Failures.describe(e), e);
    }
    if (bytes.length > MAX_BYTES) {
      throw new RdmaException(path + " is larger than the limit of 64 MiB");
    }
    String text = Decoder.decode(bytes);
    if (has(text, CAPTURE)) {
      return of(Capture.replay(new ByteArrayInputStream(bytes), path.toString()));
    }
    boolean isProfile = has(text, PROFILE);
    String json = isProfile ? "" : Pasted.extract(text, JSON);
    if (!isProfile && json.isEmpty()) {
      throw new RdmaException(
          path
              + " is not the output of 'rdmamap capture', 'rdmamap profile' or 'rdmamap list --json'");
    }
    try {
      if (isProfile) {
        return HostProfile.parse(text);
      }
      json = json.contains("}") ? json.substring(0, json.lastIndexOf('}') + 1) : json;
      HostProfile profile = HostProfile.of(RdmaJson.read(json, Inventory.class));
      // Release 0.1.0 wrote no roles, and so every port reads as an ordinary one.
      return json.contains("\"role\"") ? profile : profile.without("role");
    } catch (IllegalArgumentException | RdmaException e) {
      throw new RdmaException(path + ": " + e.getMessage(), e);
    }
  }

  private static boolean has(String text, Pattern firstLine) {
    Pasted pasted = new Pasted(firstLine);
    return text.lines().map(pasted::clean).anyMatch(line -> pasted.hasBegun());
  }
}
