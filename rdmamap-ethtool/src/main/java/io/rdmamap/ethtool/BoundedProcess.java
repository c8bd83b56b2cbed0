package io.rdmamap.ethtool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rdmamap.ethtool.EthtoolException.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Runs a program with no shell, in the C locale, within limits of time and output. */
final class BoundedProcess {
  private static final int POLL_MILLIS = 5;

  record Result(int status, String output, String errors) {}

  private BoundedProcess() {}

  /** The stopwatch may already have run, so that several runs share one limit. */
  static Result run(List<String> command, Stopwatch elapsed, Duration limit) {
    String label = String.join(" ", command);
    var builder = new ProcessBuilder(command);
    builder.environment().put("LC_ALL", "C");
    builder.environment().remove("LANGUAGE");
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new EthtoolException(Reason.FAILED, "cannot run " + label + ": " + e.getMessage(), e);
    }
    try (InputStream stdout = process.getInputStream();
        InputStream stderr = process.getErrorStream()) {
      try {
        process.getOutputStream().close();
        var output = new ByteArrayOutputStream();
        var errors = new ByteArrayOutputStream();
        // A blocking read would need a second thread to end it, so take only what is there.
        while (true) {
          boolean exited = !process.isAlive();
          int moved = drain(stdout, output) + drain(stderr, errors);
          if (output.size() + errors.size() > Statistics.MAX_TEXT_BYTES) {
            throw EthtoolException.tooLarge("the output of " + label);
          }
          if (exited && moved == 0) {
            return new Result(process.exitValue(), output.toString(UTF_8), errors.toString(UTF_8));
          }
          if (!exited && elapsed.elapsed().compareTo(limit) > 0) {
            throw new EthtoolException(
                Reason.TIMED_OUT, label + " timed out after " + limit.toMillis() + " ms");
          }
          process.waitFor(moved == 0 ? POLL_MILLIS : 0, MILLISECONDS);
        }
      } finally {
        // Before the pipes close: a wrapper that died of SIGPIPE would orphan its children.
        kill(process);
      }
    } catch (IOException e) {
      throw new EthtoolException(Reason.FAILED, "cannot read from " + label + ": " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new EthtoolException(Reason.FAILED, "interrupted while running " + label, e);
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
