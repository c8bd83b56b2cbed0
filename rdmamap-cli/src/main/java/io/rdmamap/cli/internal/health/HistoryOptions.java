package io.rdmamap.cli.internal.health;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Sets;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.LinkHistory;
import io.rdmamap.health.LinkHistory.Link;
import io.rdmamap.internal.capture.AtomicFile;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.json.RdmaJson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that keep the links' history between runs. */
final class HistoryOptions {
  private static final String RULE = "link-history";

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "Keep the links' history here, so that a flap between runs counts, and lasts.")
  private @Nullable Path file;

  @Option(
      names = "--remember",
      paramLabel = "TIME",
      description = "How long a flap keeps the host degraded. Default: 1h.")
  private @Nullable Duration memory;

  private LinkHistory atStart = LinkHistory.empty();

  /** Checks the options, and notes the state as it is before the host is read. */
  void start() {
    checkArgument(memory == null || file != null, "--remember needs --state");
    try {
      atStart = file == null ? atStart : read(file);
    } catch (IOException | RdmaException e) {
      // It is read again, and reported then.
    }
  }

  /** Adds the history to the evidence and saves it, or names the rule that must do without. */
  Evidence addTo(Evidence evidence, Output output, Consumer<String> lacking) {
    if (file == null) {
      return evidence;
    }
    LinkHistory history;
    try {
      history = advance(read(file), evidence);
    } catch (IOException | RdmaException e) {
      // It may be another program's file, so it is not replaced.
      output.note("rdmamap: cannot use the state in " + file + ": " + Failures.describe(e));
      lacking.accept(RULE);
      return evidence;
    }
    try {
      AtomicFile.write(file, out -> out.write(RdmaJson.write(history) + "\n"));
    } catch (IOException e) {
      // A history that is never saved would pass every flap.
      output.note("rdmamap: " + Failures.cannotWrite(file, e).getMessage());
      if (history.links().stream().allMatch(link -> link.lastFlap().isEmpty())) {
        lacking.accept(RULE);
        return evidence;
      }
    }
    return evidence.with(LinkHistory.class, history);
  }

  /** What another run has saved since this one began may be newer than this one's look. */
  private LinkHistory advance(LinkHistory saved, Evidence evidence) {
    LinkHistory next =
        saved.after(
            evidence, Instant.now(), Objects.requireNonNullElse(memory, Duration.ofHours(1)));
    Map<PortId, Link> links = new TreeMap<>();
    next.links().forEach(link -> links.put(link.portId(), link));
    Sets.difference(Set.copyOf(saved.links()), Set.copyOf(atStart.links()))
        .forEach(link -> links.put(link.portId(), link));
    return LinkHistory.of(next.bootId().orElse(null), links.values());
  }

  private static LinkHistory read(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException("it is not a regular file");
    } else if (Files.notExists(file) || Files.size(file) == 0) {
      return LinkHistory.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      return RdmaJson.read(in, LinkHistory.class);
    }
  }
}
