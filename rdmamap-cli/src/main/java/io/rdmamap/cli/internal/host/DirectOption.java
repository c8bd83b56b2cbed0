package io.rdmamap.cli.internal.host;

import io.rdmamap.RdmaHost;
import io.rdmamap.fabric.DirectCounters;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** {@code --direct}, for the commands that read counters. */
public final class DirectOption {
  @Option(
      names = "--direct",
      description =
          "Read InfiniBand ports by datagram and netlink, with far fewer firmware commands. Needs the umad nodes, as a rule root; other ports use sysfs.")
  private boolean direct;

  /** Returns the host to read. Each reason for using sysfs is noted once, for its first port. */
  public RdmaHost apply(RdmaHost host, Consumer<String> note) {
    if (!direct) {
      return host;
    }
    Set<String> noted = ConcurrentHashMap.newKeySet();
    return DirectCounters.on(
        host,
        (port, why) -> {
          if (noted.add(why)) {
            note.accept("reading " + port + ", and any port like it, through sysfs: " + why);
          }
        });
  }
}
