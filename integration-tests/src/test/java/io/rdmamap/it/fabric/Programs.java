package io.rdmamap.it.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmamap.support.Shared;
import io.rdmamap.support.cli.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the programs that the fabric's results are held against. */
final class Programs {
  private Programs() {}

  /** Skips the test unless these are installed, as {@code .ci/install} does. */
  static void need(String... programs) {
    for (String program : programs) {
      assumeTrue(
          Stream.of("/usr/bin", "/usr/sbin")
              .anyMatch(dir -> Files.isExecutable(Path.of(dir, program))),
          "needs the program " + program + ": see CONTRIBUTING.md");
    }
  }

  static String script(String name) {
    return Shared.project().resolve("integration-tests/fabric/" + name).toString();
  }

  static Outcome run(Path folder, String... command) throws IOException, InterruptedException {
    File out = folder.resolve("out").toFile();
    File err = folder.resolve("err").toFile();
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(out)
            .redirectError(err)
            .start();
    if (!process.waitFor(5, TimeUnit.MINUTES)) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroy();
    }
    return new Outcome(
        String.join(" ", command),
        process.waitFor(),
        new String(Files.readAllBytes(out.toPath()), UTF_8),
        new String(Files.readAllBytes(err.toPath()), UTF_8));
  }
}
