package io.rdmamap.cli.internal.fabric;

import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.fabric.Fabric;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the fabric's commands share: their limits, and a line of progress. */
abstract class AskingCommand extends HostCommand {
  /** An open fabric. Questions go through {@link #ask}, so that no answer lands on the progress. */
  record Session(Fabric fabric, Target target, ProgressLine progress) {
    <T> T ask(Function<Fabric, T> question) {
      try {
        return question.apply(fabric);
      } finally {
        progress.clear();
      }
    }
  }

  @Option(
      names = "--max-in-flight",
      paramLabel = "N",
      order = 90,
      description = "The most requests in flight, up to 128. Default: 64.")
  private @Nullable Integer inFlight;

  @Option(
      names = "--max-per-second",
      paramLabel = "N",
      order = 91,
      description = "The most requests in any second. Default: 100000.")
  private @Nullable Integer perSecond;

  @Option(
      names = "--node-timeout",
      paramLabel = "TIME",
      order = 92,
      description = "How long a silent node is waited for. Default: 2 seconds.")
  private @Nullable Duration nodeTimeout;

  @Option(
      names = "--sa-key-file",
      paramLabel = "FILE",
      order = 93,
      description = "Holds the sa_key, for a subnet administrator that wants one.")
  private @Nullable Path keyFile;

  abstract void run(Session session, Output output) throws InterruptedException;

  @Override
  protected final int run(Target target, Output output) throws InterruptedException {
    ProgressLine progress = new ProgressLine(output, System::nanoTime);
    Fabric.Builder builder = Fabric.builder(target.host()).progress(progress);
    if (inFlight != null) {
      builder.maxInFlight(inFlight);
    }
    if (perSecond != null) {
      builder.maxPerSecond(perSecond);
    }
    if (nodeTimeout != null) {
      builder.timeout(nodeTimeout);
    }
    if (keyFile != null) {
      builder.administratorKey(keyFile);
    }
    try (Fabric fabric = builder.open()) {
      run(new Session(fabric, target, progress), output);
      output.flush(); // Closing waits for a local adapter that hangs.
    }
    return 0;
  }
}
