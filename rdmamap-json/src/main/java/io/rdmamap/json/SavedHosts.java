package io.rdmamap.json;

import io.rdmamap.capture.Capture;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.text.Decoder;
import io.rdmamap.internal.text.Pasted;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Tells the forms in which a host is saved apart, and makes a profile of each. */
final class SavedHosts {
  private static final int MAX_BYTES = 64 << 20;

  // How each form begins. A capture or a profile whose first line is damaged says so itself.
  private static final Pattern CAPTURE = Pattern.compile("(?i)#?\\h*rdmamap.capture\\h+\\d.*");
  private static final Pattern PROFILE = Pattern.compile("(?i)rdmamap\\h+profile\\h+\\d.*");
  private static final Pattern JSON = Pattern.compile("\\{\\h*(\".*)?");

  private SavedHosts() {}

  static HostProfile read(Path path) {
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
      return HostProfile.read(Capture.replay(new ByteArrayInputStream(bytes), path.toString()));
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
