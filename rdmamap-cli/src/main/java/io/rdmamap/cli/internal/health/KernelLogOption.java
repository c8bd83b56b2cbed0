package io.rdmamap.cli.internal.health;

import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Evidence;
import io.rdmamap.queue.KernelLog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that gives the kernel log to judge. */
final class KernelLogOption {
  @Option(
      names = "--kernel-log",
      paramLabel = "FILE",
      description =
          "Look for adapter faults and CQ overruns in this output of dmesg or journalctl;"
              + " - is standard input. Keep the time stamps.")
  private @Nullable Path file;

  /** Adds the log to the evidence, or else why it could not be read. */
  Evidence addTo(Evidence evidence, Output output) {
    if (file == null) {
      return evidence;
    }
    try {
      KernelLog log = read(file, evidence.inventory().devices());
      if (!log.isBlank()) {
        return evidence.withKernelLog(log);
      }
      output.note("warning: the kernel log is empty, so it was not judged");
    } catch (IOException | RdmaException e) {
      return evidence.lacking(
          KernelLog.class, Problem.of(file.toString(), "cannot read it: " + cause(e)));
    }
    return evidence;
  }

  /** The message of these two is only the path. */
  private static @Nullable String cause(Exception e) {
    return e instanceof NoSuchFileException
        ? "no such file"
        : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
  }

  private static KernelLog read(Path file, List<RdmaDevice> devices) throws IOException {
    if (file.toString().equals("-")) {
      return KernelLog.read(System.in, devices);
    } else if (List.of("/dev/kmsg", "/proc/kmsg").contains(file.toString())) {
      throw new IOException("it never ends; give the output of dmesg");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return KernelLog.read(in, devices);
    }
  }
}
