package io.rdmamap.cli.internal.health;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.health.Evidence;
import io.rdmamap.json.StateFile;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that keep the links' history between runs. */
final class HistoryOptions {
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

  Evidence addTo(Evidence evidence) throws InterruptedException {
    Duration kept = Objects.requireNonNullElse(memory, Duration.ofHours(1));
    return file == null ? evidence : StateFile.remember(file, evidence, began, kept);
  }
}
