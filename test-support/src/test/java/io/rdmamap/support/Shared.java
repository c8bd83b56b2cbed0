package io.rdmamap.support;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder {@code ../shared} beside the checkout, which holds captures that others published. */
public final class Shared {
  private Shared() {}

  /** Returns the checkout. */
  public static Path project() {
    return Path.of(System.getProperty("rdmamap.project", "..")).toAbsolutePath().normalize();
  }

  /** Returns a file of the folder, or skips the test if the whole folder is absent. */
  public static Path path(String relative) {
    Path shared = project().resolveSibling("shared");
    assumeTrue(
        Files.isDirectory(shared.resolve("captures")),
        () ->
            "needs " + relative + " from " + shared + ", which is not there: see CONTRIBUTING.md");
    Path path = shared.resolve(relative);
    assertWithMessage("%s exists", path).that(Files.exists(path)).isTrue();
    return path;
  }

  /** Unpacks an archive such as {@code captures/sysfs/procfs.tar.gz}, and returns {@code into}. */
  public static Path unpack(String archive, Path into) {
    String file = path(archive).toString();
    try {
      Files.createDirectories(into);
      Process tar =
          new ProcessBuilder("tar", "-xzf", file, "-C", into.toString())
              .redirectErrorStream(true)
              .start();
      String output = new String(tar.getInputStream().readAllBytes(), UTF_8);
      assertWithMessage("tar said: %s", output).that(tar.onExit().join().exitValue()).isEqualTo(0);
      return into;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
