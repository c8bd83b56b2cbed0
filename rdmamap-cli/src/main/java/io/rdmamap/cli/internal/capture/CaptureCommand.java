package io.rdmamap.cli.internal.capture;

import static java.util.Objects.requireNonNull;

import io.rdmamap.capture.Capture;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rdmamap capture}. */
@Command(
    name = "capture",
    description = "Saves the host as one text file, to replay with --root or in a test.",
    footer = {
      "%nExamples:",
      "  rdmamap capture node17.capture",
      "  rdmamap capture --device mlx5_3 for-the-bug-report.capture",
      "  rdmamap capture --no-mask private.capture",
      "  rdmamap list --root node17.capture",
    })
public final class CaptureCommand extends HostCommand {
  @Parameters(
      paramLabel = "FILE",
      description = "The file to write or replace; - for standard output.")
  private @Nullable Path file;

  @Option(
      names = "--mask",
      negatable = true,
      defaultValue = "true",
      fallbackValue = "true",
      description = "Replace addresses, GUIDs and host names. Default: yes.")
  private boolean mask;

  @Override
  protected int run(Target target, Output output) {
    Path destination = requireNonNull(file);
    boolean toOutput = destination.toString().equals("-");
    if (toOutput && json()) {
      throw new IllegalArgumentException("a capture is not JSON; with --json, name a file");
    }
    Capture.Builder builder = Capture.builder(target.host());
    Capture capture = (mask ? builder.masked() : builder).take();
    if (toOutput) {
      try {
        capture.appendTo(output.out());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    } else {
      capture.writeTo(destination);
      report(capture, destination, output);
    }
    if (!json()) {
      output.problems(capture.problems());
    }
    return 0;
  }

  private void report(Capture capture, Path destination, Output output) {
    if (json()) {
      output.json(
          Json.object(
              "file", destination.toString(),
              "masked", mask,
              "devices", capture.deviceNames(),
              "sections", capture.sectionNames(),
              "problems", capture.problems()));
      return;
    }
    int count = capture.deviceNames().size();
    output.line(
        "Saved "
            + (count == 0
                ? "a host with no RDMA devices"
                : count + (count == 1 ? " device" : " devices"))
            + " to "
            + destination
            + (mask ? ", masked." : ", with its real addresses and host names."));
  }
}
