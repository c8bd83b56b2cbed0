package io.rdmamap.internal.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * A program of this machine. It runs with no shell, in the C locale, within limits of time and
 * output.
 */
public final class Program {
  /** An ordinary user's PATH lacks some of these. */
  public static final String SYSTEM_PATH = "/usr/local/sbin:/usr/sbin:/sbin:/usr/bin:/bin";

  private static final int MAX_OUTPUT_BYTES = 16 << 20;
  private static final int POLL_MILLIS = 5;

  /** A longer gap between two looks at the clock is a stop of this process, and does not count. */
  private static final long LONGEST_GAP = Duration.ofMillis(250).toNanos();

  public record Result(int status, String output, String errors) {}

  private final Path executable;
  private final Duration limit;
  private long ranNanos;

  /** All its runs share the time limit. Not thread-safe. */
  public Program(Path executable, Duration limit) {
    this.executable = executable;
    this.limit = limit;
  }

  /** Returns this process's PATH, followed by the system's folders. */
  public static String searchPath() {
    return System.getenv().getOrDefault("PATH", "") + ":" + SYSTEM_PATH;
  }

  /** Relative folders are passed over: one would run whatever lies in the working directory. */
  public static Optional<Path> find(String name, String searchPath) {
    return Splitter.on(':').splitToList(searchPath).stream()
        .filter(folder -> folder.startsWith("/"))
        .map(folder -> Path.of(folder, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /**
   * Throws {@link RdmaException} if it cannot start or passes a limit, and then kills it with its
   * children.
   */
  public Result run(List<String> arguments) {
    List<String> command = Lists.asList(executable.toString(), arguments.toArray(String[]::new));
    long looked = System.nanoTime();
    String label = String.join(" ", command);
    var builder = new ProcessBuilder(command);
    builder.environment().put("LC_ALL", "C");
    builder.environment().remove("LANGUAGE");
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new RdmaException("cannot run " + label + ": " + e.getMessage(), e);
    }
    try (InputStream stdout = process.getInputStream();
        InputStream stderr = process.getErrorStream()) {
      try {
        process.getOutputStream().close();
        var output = new ByteArrayOutputStream();
        var errors = new ByteArrayOutputStream();
        // A blocking read would need a second thread to end it, so take only what is there.
        while (true) {
          long now = System.nanoTime();
          ranNanos += Math.min(now - looked, LONGEST_GAP);
          looked = now;
          boolean exited = !process.isAlive();
          int moved = drain(stdout, output) + drain(stderr, errors);
          if (output.size() + errors.size() > MAX_OUTPUT_BYTES) {
            throw new RdmaException(
                Problem.Kind.MALFORMED,
                "the output of " + label + " is over the limit of 16 MiB",
                null);
          }
          if (exited && moved == 0) {
            return new Result(process.exitValue(), output.toString(UTF_8), errors.toString(UTF_8));
          }
          if (!exited && Duration.ofNanos(ranNanos).compareTo(limit) > 0) {
            throw new RdmaException(
                Problem.Kind.TIMED_OUT,
                label + " timed out after " + limit.toMillis() + " ms",
                null);
          }
          process.waitFor(moved == 0 ? POLL_MILLIS : 0, MILLISECONDS);
        }
      } finally {
        // Before the pipes close: a wrapper that died of SIGPIPE would orphan its children.
        kill(process);
      }
    } catch (IOException e) {
      throw new RdmaException("cannot read from " + label + ": " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RdmaException("interrupted while running " + label, e);
    }
  }

  private static int drain(InputStream in, ByteArrayOutputStream out) throws IOException {
    byte[] bytes = in.readNBytes(in.available());
    out.writeBytes(bytes);
    return bytes.length;
  }

  private static void kill(Process process) {
    if (!process.isAlive()) {
      return;
    }
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    try {
      Uninterruptibles.getUninterruptibly(process.onExit(), 1, SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      // It waits for a kernel lock, and dies when it gets it. The JVM reaps it then.
    }
  }
}
