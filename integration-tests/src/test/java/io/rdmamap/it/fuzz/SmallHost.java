package io.rdmamap.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.rdmamap.RdmaHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One PCI device with no more files than a target asks for, so that a read is quick. */
final class SmallHost {
  static final String DEVICE = "/sys/class/infiniband/dev0/";
  private static final String FUNCTION = "/sys/devices/pci0000:00/0000:00:02.0";

  private final Path root = Jimfs.newFileSystem(Configuration.unix()).getPath("/");

  SmallHost() throws IOException {
    Path device = Files.createDirectories(root.resolve(FUNCTION + "/infiniband/dev0"));
    Files.createDirectories(device.resolve("ports/1"));
    Files.createSymbolicLink(device.resolve("device"), root.resolve(FUNCTION));
    Files.createDirectories(root.resolve(DEVICE).getParent());
    Files.createSymbolicLink(root.resolve(DEVICE), device);
  }

  /** Writes a file, by its path under the device's folder. */
  Path write(String file, String content) throws IOException {
    Path path = root.resolve(DEVICE + file);
    if (!Files.isDirectory(path.getParent())) {
      Files.createDirectories(path.getParent());
    }
    return Files.writeString(path, content);
  }

  RdmaHost host() {
    return RdmaHost.at(root);
  }

  /** The text of a file, without what saving a copy adds to it. */
  static String text(byte[] content) {
    int mark = content.length < 2 ? 0 : (content[0] & 0xff) << 8 | (content[1] & 0xff);
    return new String(content, mark == 0xfffe || mark == 0xfeff ? UTF_16 : UTF_8)
        .replaceFirst("[\\x00\\p{javaWhitespace}]++\\z", "")
        .replaceFirst("^\ufeff", "")
        .strip();
  }
}
