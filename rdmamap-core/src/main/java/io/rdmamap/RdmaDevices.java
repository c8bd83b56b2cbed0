package io.rdmamap;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.device.DeviceReader;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.fs.Sysfs;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The RDMA devices of this machine.
 *
 * <pre>{@code
 * for (RdmaDevice device : RdmaDevices.list()) {
 *   for (RdmaPort port : device.ports()) {
 *     System.out.println(port.id() + " " + port.state() + " " + port.netdevs());
 *   }
 * }
 * }</pre>
 *
 * <p>It reads {@code /}, unless the system property {@code rdmamap.root} or else the variable
 * {@code RDMAMAP_ROOT} names another root. Nothing is cached. Thread-safe.
 */
public final class RdmaDevices {
  private static final Deque<Redirection> OVERRIDES = new ArrayDeque<>();

  private RdmaDevices() {}

  /**
   * Returns the devices, in natural order; none on a machine with no RDMA. See {@link
   * RdmaHost#devices()}.
   *
   * @throws RdmaException if the configured root holds no sysfs, or the devices cannot be listed
   */
  public static ImmutableList<RdmaDevice> list() {
    RdmaHost override = overriding();
    if (override != null) {
      return override.devices();
    }
    // A host would load classes for all its other jobs, and look at the root once more.
    Devices look = new Devices(Sysfs.at(root()), DeviceFilter.all());
    return DeviceReader.read(look, look.all()).devices();
  }

  /**
   * As {@link #list()}, but waits no longer than this for a device. One that does not answer is
   * still listed, with its name and ports, and their state is {@code UNKNOWN}. Calling again costs
   * no further thread or wait while that device hangs. {@code
   * host().withDeadline(limit).inventory()} also says what was not read, and why.
   */
  public static ImmutableList<RdmaDevice> list(Duration limit) {
    return host().withDeadline(limit).devices();
  }

  /**
   * Returns each port with its netdevs, counters, hardware counters and CM statistics. Unlike
   * {@link #list()} it reads every counter, which on an adapter takes a firmware command for each.
   */
  public static ImmutableList<PortReport> portsWithCounters() {
    return host().portsWithCounters();
  }

  /**
   * Returns the host that {@link #list()} reads, for counters, look-ups and everything else.
   *
   * @throws RdmaException if the configured root holds no sysfs
   */
  public static RdmaHost host() {
    RdmaHost override = overriding();
    return override != null ? override : RdmaHost.at(root());
  }

  private static @Nullable RdmaHost overriding() {
    synchronized (OVERRIDES) {
      return OVERRIDES.isEmpty() ? null : OVERRIDES.getLast().host;
    }
  }

  private static Path root() {
    String root = System.getProperty("rdmamap.root", "");
    if (root.isBlank()) {
      root = System.getenv().getOrDefault("RDMAMAP_ROOT", "");
    }
    try {
      return Path.of(root.isBlank() ? "/" : root);
    } catch (InvalidPathException e) {
      throw new RdmaException("the root " + root + " is not a path: " + e.getReason(), e);
    }
  }

  /**
   * Points this class at another host, for every thread of the process, until the handle is closed.
   * Overrides nest: the newest one that is still open holds, in whatever order they are closed.
   */
  public static Redirection override(RdmaHost host) {
    Redirection redirection = new Redirection(requireNonNull(host));
    synchronized (OVERRIDES) {
      OVERRIDES.addLast(redirection);
    }
    return redirection;
  }

  /** The handle that ends an {@link #override}. */
  public static final class Redirection implements AutoCloseable {
    private final RdmaHost host;

    private Redirection(RdmaHost host) {
      this.host = host;
    }

    /** Ends the override. Closing again does nothing. */
    @Override
    public void close() {
      synchronized (OVERRIDES) {
        OVERRIDES.remove(this);
      }
    }
  }
}
