package io.rdmamap.cli.internal.fabric;

import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.Fabric;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the fabric's commands share: their limits, and a line of progress. */
abstract class AskingCommand extends HostCommand {
  /** An open fabric. Questions go through {@link #ask}, so that no answer lands on the progress. */
  record Session(Fabric fabric, Target target, ProgressLine progress) {
    <T> T ask(Supplier<T> question) {
      try {
        return target.within("fabric", question);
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
    Fabric fabric = builder.open();
    try {
      run(new Session(fabric, target, progress), output);
    } finally {
      output.flush();
      close(fabric, target);
    }
    return 0;
  }

  /** Closing waits for a local adapter that hangs, which must not replace the answer. */
  private static void close(Fabric fabric, Target target) {
    try {
      target.within(
          "umad nodes",
          () -> {
            fabric.close();
            return true;
          });
    } catch (RdmaException late) {
      // The nodes close when the adapter answers, or with the process.
    }
  }
}
