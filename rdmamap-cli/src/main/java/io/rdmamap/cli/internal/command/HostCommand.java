package io.rdmamap.cli.internal.command;

import static java.util.Objects.requireNonNull;

import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.host.HostOptions;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.RdmaException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What every command shares: its options, and turning a failure into a message and a status. */
@Command(
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    sortOptions = false,
    abbreviateSynopsis = true)
public abstract class HostCommand implements Callable<Integer> {
  public static final int FAILED = 1;
  public static final int WRONG_CALL = 2;

  @Mixin private HostOptions hostOptions = new HostOptions();

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  private @Nullable Output output;

  /** Does the job and returns the exit status. */
  protected abstract int run(Target target, Output output) throws InterruptedException;

  /** Returns the status for {@link #FAILED} or {@link #WRONG_CALL}. */
  public int statusOf(int failure) {
    return failure;
  }

  /** Returns the time limit without --timeout; null to wait for ever. */
  protected @Nullable Duration usualTimeout() {
    return null;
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
    try (Target target = hostOptions.open(usualTimeout())) {
      target.label().ifPresent(out::note);
      int status = run(target, out);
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

  /** Says that there is nothing to show, and what to try. */
  protected final void reportNoDevices(RdmaHost host, Output out) {
    if (host.deviceNames().isEmpty() && reportUnreadable(host, out)) {
      return;
    }
    if (!host.filter().equals(DeviceFilter.all())) {
      out.line("No RDMA devices match the filter: " + host.filter() + ".");
      return;
    }
    out.line("No RDMA devices found under " + host.root() + ".");
    out.line("  With an adapter:  load its driver, for example 'modprobe mlx5_ib'");
    out.line(
        "  Without one:      make a software device: 'rdma link add rxe0 type rxe netdev eth0'");
    out.line("  In a container:   mount the host's /sys at /host/sys and give '--root /host'");
    out.line("  Just to look:     'rdmamap list --simulate gpu-node'");
  }

  /** Loading a driver does not help where the class lists devices that cannot be read. */
  private static boolean reportUnreadable(RdmaHost host, Output out) {
    Inventory inventory = host.inventory();
    if (!inventory.devices().isEmpty() || inventory.problems().isEmpty()) {
      return false;
    }
    out.line(
        "The RDMA devices under "
            + host.root()
            + " cannot be read: "
            + inventory.problems().get(0).message()
            + ".");
    out.line(
        "  The entries of class/infiniband are links into sys/devices, which must be there too.");
    out.line("  To copy a host:   run 'rdmamap capture FILE' on it, and give '--root FILE'");
    out.line(
        "  In a container:   mount all of the host's /sys at /host/sys and give '--root /host'");
    return true;
  }
}
