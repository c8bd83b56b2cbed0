package io.rdmamap.cli.internal.command;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.rdmamap.Answer;
import io.rdmamap.RdmaHost;
import io.rdmamap.cli.internal.host.HostOptions;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import picocli.CommandLine.Mixin;

/** A command that looks at one host. */
public abstract class HostCommand extends Subcommand {
  @Mixin private HostOptions hostOptions = new HostOptions();

  /** Does the job and returns the exit status. */
  protected abstract int run(Target target, Output output) throws InterruptedException;

  protected Target open(HostOptions options) {
    return options.open();
  }

  @Override
  protected final int run(Output output) throws InterruptedException {
    Target target = open(hostOptions);
    target.label().ifPresent(output::note);
    return run(target, output);
  }

  /** Returns an inventory that also has the problems of another look-up. */
  protected static Inventory withProblemsOf(Answer<?> lookUp, Inventory inventory) {
    return Inventory.of(
        inventory.devices(),
        ImmutableSet.copyOf(Iterables.concat(inventory.problems(), lookUp.problems())));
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
