package io.rdmamap;

import io.rdmamap.device.Inventory;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.fs.Looks;
import io.rdmamap.internal.settings.SettingsReader;
import io.rdmamap.settings.HostSettings;

/**
 * Reads how a host is set up round its adapters.
 *
 * <pre>{@code
 * HostSettings settings = RdmaSettings.read(RdmaHost.ofProcess(jobPid));
 * }</pre>
 *
 * <p>It reads about ten files for each netdev of a port, twenty for each adapter, GPU and bridge
 * above one, and the class of every PCI function.
 */
public final class RdmaSettings {
  private RdmaSettings() {}

  /**
   * Lists the devices that the host's filter keeps, and reads their settings. The limits are this
   * process's unless the host is {@linkplain RdmaHost#ofProcess another's}.
   */
  public static HostSettings read(RdmaHost host) {
    return read(host, host.inventory());
  }

  /** As {@link #read(RdmaHost)}, for an inventory of the host that the caller has already. */
  public static HostSettings read(RdmaHost host, Inventory inventory) {
    Looks looks = host.source(Looks.class).orElse(Looks.APART);
    return host.source(Supervisor.class)
        .orElse(Supervisor.NONE)
        .lookUp(
            "host settings",
            () -> SettingsReader.read(looks.at(host.root()), host.filter(), inventory));
  }
}
