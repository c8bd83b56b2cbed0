package io.rdmamap.cli.internal.command;

import static java.util.Objects.requireNonNull;

import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.RdmaException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What every command shares: its options, and turning a failure into a message and a status. */
@Command(
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    sortOptions = false,
    abbreviateSynopsis = true)
public abstract class Subcommand implements Callable<Integer> {
  public static final int FAILED = 1;
  public static final int WRONG_CALL = 2;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  private @Nullable Output output;

  /** Does the job and returns the exit status. */
  protected abstract int run(Output output) throws InterruptedException;

  /** Returns the status for {@link #FAILED} or {@link #WRONG_CALL}. */
  public int statusOf(int failure) {
    return failure;
  }

  protected final boolean json() {
    return json;
  }

  public final void writeTo(Output destination) {
    output = destination;
  }

  @Override
  public final Integer call() {
    Output out = requireNonNull(output);
    try {
      int status = run(out);
      return out.hasFailed() ? fail(FAILED, "cannot write to standard output") : status;
    } catch (RdmaException | UncheckedIOException e) {
      return fail(FAILED, e.getMessage());
    } catch (IllegalArgumentException e) {
      return fail(WRONG_CALL, e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return fail(FAILED, "interrupted");
    } catch (OutOfMemoryError e) {
      // Left alone, it would exit with 1, which for doctor means a degraded host.
      return fail(
          FAILED,
          "out of memory: choose fewer devices with --device, or set JAVA_TOOL_OPTIONS=-Xmx1g");
    }
  }

  private int fail(int failure, @Nullable String message) {
    requireNonNull(output).note("rdmamap: " + message);
    return statusOf(failure);
  }
}
