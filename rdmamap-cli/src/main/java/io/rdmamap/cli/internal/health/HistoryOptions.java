package io.rdmamap.cli.internal.health;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.json.StateFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that keep the links' history between runs. */
final class HistoryOptions {
  private static final String RULE = "link-history";

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description =
          "Keep the links' history here, so that flaps and errors between runs count. Runs may overlap.")
  private @Nullable Path file;

  @Option(
      names = "--remember",
      paramLabel = "TIME",
      description = "How long a flap keeps the host degraded. Default: 1h.")
  private @Nullable Duration memory;

  private Instant began = Instant.MIN;

  /** Checks the options, and notes the time before the host is read. */
  void start() {
    checkArgument(memory == null || file != null, "--remember needs --state");
    began = Instant.now();
  }

  /** Adds the history to the evidence and saves it, or names the rule that must do without. */
  Evidence addTo(Evidence evidence, Output output, Consumer<String> lacking)
      throws InterruptedException {
    if (file == null) {
      return evidence;
    }
    Duration kept = Objects.requireNonNullElse(memory, Duration.ofHours(1));
    UnaryOperator<LinkHistory> step = saved -> saved.after(evidence, began, Instant.now(), kept);
    try {
      try {
        return evidence.with(LinkHistory.class, StateFile.update(file, step));
      } catch (IOException e) {
        LinkHistory unsaved = step.apply(StateFile.read(file));
        output.note("rdmamap: " + Failures.cannotWrite(file, e).getMessage());
        // A history that is never saved would pass every flap but those that it knows.
        if (unsaved.links().stream().anyMatch(link -> link.lastFlap().isPresent())) {
          return evidence.with(LinkHistory.class, unsaved);
        }
      }
    } catch (IOException | RdmaException e) {
      // It may be another program's file, so it is not replaced.
      output.note("rdmamap: cannot use the state in " + file + ": " + Failures.describe(e));
    }
    lacking.accept(RULE);
    return evidence;
  }
}
