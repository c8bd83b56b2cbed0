package io.rdmamap.it.stress;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import io.rdmamap.support.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs a script in which {@code $JAVA} and {@code $RDMAMAP} start a new JVM on this build. */
final class Shell {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java")
          + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
          + " --enable-native-access=ALL-UNNAMED";

  private Shell() {}

  static Outcome run(Path folder, String script) throws IOException, InterruptedException {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "needs Linux");
    Path out = folder.resolve("stdout");
    Path err = folder.resolve("stderr");
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-o", "pipefail", "-c", script)
            .directory(folder.toFile())
            .redirectInput(Path.of("/dev/null").toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    var environment = builder.environment();
    environment.keySet().removeIf(name -> name.matches("NO_COLOR|\\w*JAVA\\w*_OPTIONS"));
    environment.put("JAVA", JAVA);
    environment.put("RDMAMAP", JAVA + " io.rdmamap.cli.Main");
    environment.put("CLASSPATH", classPath());
    Process process = builder.start();
    try {
      // The limit only turns a hang into a failure.
      assertWithMessage("whether `%s` ended", script).that(process.waitFor(10, MINUTES)).isTrue();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    return new Outcome(script, process.exitValue(), text(out), text(err));
  }

  /** Each jar takes a descriptor, so only those that these scripts need are given. */
  private static String classPath() {
    String needed =
        "(rdmamap|guava|failureaccess|jna|jimfs|jackson-(core|databind|annotations)-2|micrometer"
            + "|HdrHistogram|prometheus|picocli|slf4j)";
    return Splitter.on(':')
        .splitToStream(System.getProperty("java.class.path"))
        .filter(entry -> !entry.endsWith(".jar") || entry.matches(".*/" + needed + "[^/]*"))
        .collect(joining(":"));
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
