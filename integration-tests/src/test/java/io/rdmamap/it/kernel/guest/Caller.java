package io.rdmamap.it.kernel.guest;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.ImmutableList;
import io.rdmamap.cli.Main;
import io.rdmamap.support.cli.Outcome;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Who runs a command in the guest, and in which namespaces. */
public final class Caller {
  /** Root, in the guest's own namespaces. */
  public static final Caller ROOT = new Caller(List.of());

  /** A user with no privileges. */
  public static final Caller NOBODY = ROOT.unprivileged();

  private static final int LIMIT_SECONDS = 300;

  private final List<String> prefix;

  private Caller(List<String> prefix) {
    this.prefix = prefix;
  }

  /** Returns a caller that runs its commands through a wrapper such as {@code unshare -m}. */
  public Caller through(String... wrapper) {
    return new Caller(ImmutableList.<String>builder().addAll(prefix).add(wrapper).build());
  }

  /** Returns a caller in the same namespaces, with no privileges. */
  public Caller unprivileged() {
    return through("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
  }

  /** Runs a shell script that must succeed in every step, and returns its standard output. */
  public String sh(String script) {
    return run("sh", "-ec", script).text();
  }

  /** Runs the rdmamap command in a new JVM, which takes several seconds under emulation. */
  public Outcome rdmamap(String... args) {
    return java(Main.class, args);
  }

  /** Runs a main class in a new JVM, which takes several seconds under emulation. */
  public Outcome java(Class<?> main, String... args) {
    return through(
            System.getProperty("java.home") + "/bin/java",
            "-XX:Flags=/run/jvm-flags",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            "/run/classpath/*",
            main.getName())
        .run(args);
  }

  /** Runs a program to its end, whatever its status. */
  public Outcome run(String... command) {
    ProcessBuilder builder = builder(command);
    String line = String.join(" ", builder.command());
    try {
      Path out = Files.createTempFile("out", null);
      Path err = Files.createTempFile("err", null);
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      if (!process.waitFor(LIMIT_SECONDS, SECONDS)) {
        stop(process);
        throw new AssertionError("`" + line + "` hung: " + drain(out) + drain(err));
      }
      return new Outcome(line, process.exitValue(), drain(out), drain(err));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted in `" + line + "`", e);
    }
  }

  ProcessBuilder builder(String... command) {
    checkState(Launcher.isRunning(), "these commands change the host: use bin/kernel-tests");
    return new ProcessBuilder(through(command).prefix)
        .directory(new File("/tmp"))
        .redirectInput(new File("/dev/null"));
  }

  /** Kills a process with its descendants, and waits until it has gone. */
  public static void stop(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  private static String drain(Path file) throws IOException {
    String text = new String(Files.readAllBytes(file), UTF_8);
    Files.delete(file);
    return text;
  }
}
