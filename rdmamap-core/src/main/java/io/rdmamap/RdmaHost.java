package io.rdmamap;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Guid;
import io.rdmamap.device.InterfaceAddresses;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Netdev;
import io.rdmamap.device.PartitionTable;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.call.DriverCall;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.counter.SysfsSampler;
import io.rdmamap.internal.counter.TimedSampler;
import io.rdmamap.internal.deadline.NoAnswerException;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.DeviceReader;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.device.ForeignNetdevs;
import io.rdmamap.internal.device.GidReader;
import io.rdmamap.internal.device.LiveAddresses;
import io.rdmamap.internal.device.NetClass;
import io.rdmamap.internal.device.NetdevMapper;
import io.rdmamap.internal.device.PciReader;
import io.rdmamap.internal.device.TimedInventory;
import io.rdmamap.internal.direct.SourceOpener;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Looks;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.live.DirectSource;
import io.rdmamap.internal.live.LiveSystem;
import io.rdmamap.internal.settings.ClueReader;
import io.rdmamap.placement.Endpoints;
import io.rdmamap.placement.Expectation;
import io.rdmamap.placement.Rails;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A machine, seen through a root: {@code /}, a mount such as {@code /host}, a process's root, a
 * copied tree or a simulation. Links resolve inside the root and never lead out of it.
 *
 * <p>A host is immutable and thread-safe, and holds nothing open. Every call reads afresh, and none
 * writes to sysfs, opens a device node or starts a process. A bad file costs only its own value. A
 * call throws {@link RdmaException} only if the root has gone or the devices cannot be listed at
 * all. {@link Answer} tells what a look-up could not read, and {@link #withDeadline} keeps a hung
 * adapter from hanging the caller.
 */
public final class RdmaHost {
  private final Path root;
  private final Ticker ticker;
  private final DeviceFilter filter;
  private final Map<Class<?>, Object> sources;
  private final @Nullable Deadline deadline;
  private final @Nullable Consumer<Iterable<Problem>> watcher;

  private RdmaHost(Builder builder) {
    this.root = builder.root;
    this.ticker = builder.ticker;
    this.filter = builder.filter;
    this.sources = Map.copyOf(builder.sources);
    this.deadline = builder.deadline;
    this.watcher = builder.watcher;
  }

  /**
   * Returns the host at a root: the folder that holds {@code sys}, or a sysfs mount itself.
   *
   * @throws RdmaException if the root does not exist or holds no sysfs
   */
  public static RdmaHost at(Path root) {
    return builder().root(root).build();
  }

  /**
   * Returns the host as a process sees it, such as one in a container. It needs the right to look
   * at that process: the same user, or {@code CAP_SYS_PTRACE}.
   *
   * @throws RdmaException if there is no such process, or its root cannot be read
   */
  public static RdmaHost ofProcess(long pid) {
    checkArgument(pid > 0, "a process ID is positive: %s", pid);
    return at(Path.of("/proc", Long.toString(pid), "root"));
  }

  /** Starts a host at {@code /}, with the system's ticker, all devices and no sources. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns a builder that starts from this host. */
  public Builder toBuilder() {
    Builder builder = builder().root(root).ticker(ticker).filter(filter);
    builder.sources.putAll(sources);
    builder.deadline = deadline;
    builder.watcher = watcher;
    return builder;
  }

  /** Returns this host with only the devices and ports that both its filter and this one keep. */
  public RdmaHost narrow(DeviceFilter devices) {
    return new RdmaHost(toBuilder().filter(filter.and(devices)));
  }

  /**
   * Returns this host with a limit on how long each call waits for a device, so that a hung adapter
   * costs only its own values; see {@link Deadline}. The reads run on daemon threads, which end
   * when idle. All such hosts of one root know which reads are stuck, and send no thread after
   * them, so this may be called afresh for every look.
   *
   * @throws IllegalArgumentException if the limit is under a millisecond or over a year
   */
  public RdmaHost withDeadline(Duration limit) {
    return new RdmaHost(toBuilder().deadline(Deadline.shared(limit, root)));
  }

  /** Returns the root. */
  public Path root() {
    return root;
  }

  /** Returns whether the root shows the running kernel, and not a copy, a capture or a fake. */
  public boolean isLive() {
    return LiveSystem.showsRunningKernel(root);
  }

  /** Returns the monotonic clock that times samples. */
  public Ticker ticker() {
    return ticker;
  }

  /** Returns the filter that every call applies before it reads. */
  public DeviceFilter filter() {
    return filter;
  }

  /** Returns how long calls wait for hardware; empty if they wait for ever. */
  public Optional<Deadline> deadline() {
    return Optional.ofNullable(deadline);
  }

  /** Returns the source that was given for an interface. */
  public <T> Optional<T> source(Class<T> type) {
    return Optional.ofNullable(type.cast(sources.get(type)));
  }

  /**
   * Returns the devices, in natural order. It reads about 30 files a device and every GID slot, but
   * no counter and no P_Key.
   */
  public ImmutableList<RdmaDevice> devices() {
    return inventory().devices();
  }

  /** Returns what {@link #devices()} does, and what could not be read. */
  public Inventory inventory() {
    Devices devices = look();
    return read(devices, devices.all());
  }

  /**
   * Returns the devices' names, in natural order. It reads no file, unless the filter selects by
   * link.
   */
  public ImmutableList<String> deviceNames() {
    return filter.selectsByLink()
        ? devices().stream().map(RdmaDevice::name).collect(toImmutableList())
        : look().all().stream().map(DeviceDir::name).collect(toImmutableList());
  }

  /**
   * Returns the IDs of all ports, in order. It reads no file, unless the filter selects by link.
   */
  public ImmutableList<PortId> portIds() {
    return filter.selectsByLink()
        ? inventory().ports().stream().map(RdmaPort::id).collect(toImmutableList())
        : look().portIds();
  }

  /** Returns the device with this name, without reading any other. */
  public Optional<RdmaDevice> device(String name) {
    Devices devices = look();
    List<DeviceDir> chosen = devices.find(List.of(name));
    // Inside a look-up that asks for many in turn, each hung one must not cost a limit of its own.
    return (DriverCall.isWatched() ? DeviceReader.read(devices, chosen) : read(devices, chosen))
        .device(name);
  }

  /** Returns a device's node GUID, in one read. */
  public Optional<Guid> nodeGuid(String device) {
    return lookUp(
        "node GUID",
        () ->
            Optional.ofNullable(look().find(device))
                .map(found -> DeviceReader.guid(found.dir(), "node_guid")));
  }

  /**
   * Returns the devices of a PCI function. There can be several; its sub-functions' are left out.
   */
  public ImmutableList<RdmaDevice> devicesAt(PciAddress address) {
    Devices devices = look();
    return read(devices, devices.at(address)).devices();
  }

  /** Returns the devices of a sub-function, by its auxiliary ID such as {@code mlx5_core.sf.2}. */
  public ImmutableList<RdmaDevice> devicesAtAuxiliary(String id) {
    Devices devices = look();
    return read(devices, devices.atAuxiliary(id)).devices();
  }

  /**
   * Returns the ports that carry a netdev's RDMA traffic: several for some bonds, none for an
   * ordinary interface. It costs a few reads if the netdev is a port's own or lies above one, and a
   * scan of every GID table otherwise.
   */
  public ImmutableList<PortId> portsOf(String netdev) {
    return lookUp("netdevs", () -> new NetdevMapper(look()).portsOf(netdev));
  }

  /** Returns what {@link RdmaPort#netdevs()} would, for one port; none if there is no such port. */
  public ImmutableList<String> netdevsOf(PortId port) {
    return lookUp("netdevs", () -> new NetdevMapper(look()).netdevsOf(port));
  }

  /**
   * Returns the netdevs at the bottom of a port's VLANs and bonds, which keep the link's
   * statistics. Those that this root cannot see, and bond members that serve another port, are left
   * out.
   */
  public ImmutableList<String> physicalNetdevsOf(PortId port) {
    return lookUp("netdevs", () -> new NetdevMapper(look()).physicalNetdevsOf(port));
  }

  /** Returns the network interface with this name, whether or not it has to do with RDMA. */
  public Optional<Netdev> netdev(String name) {
    return lookUp("netdevs", () -> new NetClass(sysfs()).netdev(name));
  }

  /**
   * Returns the source of IP addresses that this host was given, or else this process's own. Those
   * answer only for an interface that has the same index and hardware address under the root.
   */
  public InterfaceAddresses interfaceAddresses() {
    return source(InterfaceAddresses.class)
        .orElse(netdev -> lookUp("addresses", () -> new LiveAddresses(root).addressesOf(netdev)));
  }

  /** Reads {@link #devices()}, and starts a search of their GIDs. */
  public Endpoints endpoints() {
    return endpoints(inventory());
  }

  /**
   * Starts a search of the GIDs of an inventory of this host. In a container it prefers the
   * container's own netdevs to the host's, which costs a few reads for each netdev.
   */
  public Endpoints endpoints(Inventory inventory) {
    List<RdmaPort> ports = inventory.ports();
    return Endpoints.of(ports, interfaceAddresses())
        .avoidingNetdevs(lookUp("netdevs", () -> ForeignNetdevs.of(look(), ports)));
  }

  /** Reads which ports are rails and how each port is doing, with nothing declared. */
  public Rails rails() {
    return rails(Expectation.none());
  }

  /** As {@link #rails()}, for a host whose owner has declared something about its rails. */
  public Rails rails(Expectation expected) {
    RdmaHost once = new RdmaHost(toBuilder().source(Looks.class, Looks.together()));
    return once.rails(once.inventory(), expected);
  }

  /**
   * As {@link #rails(Expectation)}, for an inventory of this host. Beyond that it reads one file of
   * every PCI function, and the traffic counters of the ports that are down.
   */
  public Rails rails(Inventory inventory, Expectation expected) {
    Supervisor supervisor = source(Supervisor.class).orElse(Supervisor.NONE);
    return Rails.of(
        inventory,
        filter,
        expected,
        ClueReader.read(this::sysfs, inventory, this::counters, supervisor));
  }

  /**
   * Reads {@link #inventory()} and all else that a {@code HealthPolicy} needs, for it to judge. It
   * is the same as {@code policy.gather(host)}.
   */
  public <T> T evidence(Function<RdmaHost, T> policy) {
    return policy.apply(this);
  }

  /** Returns any PCI function, such as a GPU. */
  public Optional<PciFunction> pciFunction(PciAddress address) {
    return lookUp("PCI functions", () -> new PciReader(sysfs()).function(address));
  }

  /**
   * Returns the PCI functions that are NVIDIA, AMD or Intel display controllers, or accelerators of
   * any make, by address. It reads one or two files of every PCI function.
   */
  public ImmutableList<PciFunction> gpus() {
    return lookUp("PCI functions", () -> new PciReader(sysfs()).gpus());
  }

  /**
   * Reads a port's P_Key table. Each slot costs a firmware query, and a table can have 128.
   *
   * @throws IllegalArgumentException if there is no such port; the message names those there are
   */
  public PartitionTable partitionTable(PortId port) {
    // The look is not a watcher's, since a read that is left behind may yet add to it.
    Devices devices = new Devices(Sysfs.at(root), filter);
    Dir dir = devices.port(port);
    if (dir == null) {
      throw port.notAmong(devices.portIds());
    }
    Supplier<PartitionTable> read =
        () ->
            new PartitionTable(
                GidReader.partitionKeys(dir), ImmutableList.copyOf(devices.sysfs().problems()));
    String device = DeviceDir.pathOf(port.device());
    PartitionTable table;
    try {
      table = (deadline == null ? read : deadline.start(device, read)).get();
    } catch (NoAnswerException e) {
      table = new PartitionTable(ImmutableList.of(), ImmutableList.of(e.at(device)));
    }
    tell(table.problems());
    return table;
  }

  /**
   * Reads every counter once, and keeps nothing open. For repeated reads use {@link #sampler()}.
   */
  public CounterSnapshot counters() {
    return counters(CounterSelection.all());
  }

  /** Reads the selected counters once, and keeps nothing open. */
  public CounterSnapshot counters(CounterSelection selection) {
    try (Sampler sampler = sampler(selection, 0)) {
      CounterSnapshot snapshot = sampler.sample();
      tell(snapshot.problems());
      return snapshot;
    }
  }

  /**
   * Returns each port with its netdevs, counters, hardware counters and CM statistics. It costs as
   * much as {@link #devices()} and {@link #counters()} together.
   */
  public ImmutableList<PortReport> portsWithCounters() {
    return PortReport.of(inventory(), counters());
  }

  /** Returns a sampler of every counter. The caller closes it. */
  public Sampler sampler() {
    return sampler(CounterSelection.all());
  }

  /** Returns a sampler of the selected counters. The caller closes it. */
  public Sampler sampler(CounterSelection selection) {
    return sampler(selection, Sampler.DEFAULT_MAX_OPEN_FILES);
  }

  /**
   * Returns a sampler that keeps at most this many files open between reads. It opens and closes
   * the others for each sample, and makes do with fewer if the process runs out. The caller closes
   * it.
   */
  public Sampler sampler(CounterSelection selection, int maxOpenFiles) {
    CounterSource given = source(CounterSource.class).orElse(null);
    CounterSource own =
        given != null ? null : source(SourceOpener.class).map(SourceOpener::open).orElse(null);
    SysfsSampler files =
        new SysfsSampler(
            root,
            ticker,
            filter,
            selection,
            own == null ? given : own,
            source(DirectSource.class).orElse(null),
            maxOpenFiles);
    Sampler sampler = deadline == null ? files : new TimedSampler(files, deadline.keeper());
    return own == null ? sampler : new OwningSampler(sampler, own);
  }

  private record OwningSampler(Sampler sampler, CounterSource source) implements Sampler {
    @Override
    public CounterSnapshot sample() {
      return sampler.sample();
    }

    @Override
    public void close() {
      try (source) {
        sampler.close();
      }
    }
  }

  private <T> T lookUp(String name, Supplier<T> work) {
    return source(Supervisor.class).orElse(Supervisor.NONE).lookUp(name, work);
  }

  private Devices look() {
    return new Devices(sysfs(), filter);
  }

  private Sysfs sysfs() {
    Sysfs look = source(Looks.class).orElse(Looks.APART).at(root);
    tell(look.problems());
    return look;
  }

  private Inventory read(Devices devices, List<DeviceDir> chosen) {
    Inventory inventory =
        deadline == null
            ? DeviceReader.read(devices, chosen)
            : TimedInventory.read(devices, chosen, deadline.keeper());
    tell(inventory.problems());
    return inventory;
  }

  /** Returns this host with a listener for each look's problems, which may still be growing. */
  RdmaHost watchedBy(Consumer<Iterable<Problem>> listener) {
    Builder builder = toBuilder();
    builder.watcher = watcher == null ? listener : watcher.andThen(listener);
    return new RdmaHost(builder);
  }

  private void tell(Collection<Problem> problems) {
    if (watcher != null) {
      watcher.accept(DriverCall.unlessDropped(problems));
    }
  }

  @Override
  public String toString() {
    return "RdmaHost{root=" + root + ", " + filter + "}";
  }

  /** Builds an {@link RdmaHost}. Not thread-safe. */
  public static final class Builder {
    private Path root = Path.of("/");
    private Ticker ticker = Ticker.systemTicker();
    private DeviceFilter filter = DeviceFilter.all();
    private final Map<Class<?>, Object> sources = new HashMap<>();
    private @Nullable Deadline deadline;
    private @Nullable Consumer<Iterable<Problem>> watcher;

    private Builder() {}

    /** Sets the folder that holds {@code sys}, or a sysfs mount itself, on any file system. */
    public Builder root(Path root) {
      this.root = requireNonNull(root);
      return this;
    }

    /** Sets the monotonic clock that times samples. */
    public Builder ticker(Ticker ticker) {
      this.ticker = requireNonNull(ticker);
      return this;
    }

    /** As {@link #ticker}, with no type of Guava's, which {@code rdmamap-core-shaded} renames. */
    public Builder clock(LongSupplier nanos) {
      requireNonNull(nanos);
      return ticker(
          new Ticker() {
            @Override
            public long read() {
              return nanos.getAsLong();
            }
          });
    }

    /** Sets which devices and ports exist, as far as this host's callers can tell. */
    public Builder filter(DeviceFilter filter) {
      this.filter = requireNonNull(filter);
      return this;
    }

    /** Sets how long calls wait for hardware, so that a hung adapter costs only its own values. */
    public Builder deadline(Deadline deadline) {
      this.deadline = requireNonNull(deadline);
      return source(Supervisor.class, deadline.keeper());
    }

    /**
     * Sets where facts that are not files come from, such as a {@link CounterSource} or {@link
     * InterfaceAddresses}. The other modules look for theirs here too. The host never closes one.
     */
    public <T> Builder source(Class<T> type, T source) {
      checkArgument(type.isInterface(), "a source is keyed by its interface, not by %s", type);
      sources.put(type, type.cast(requireNonNull(source)));
      return this;
    }

    /**
     * Returns the host.
     *
     * @throws RdmaException if the root does not exist or holds no sysfs
     */
    public RdmaHost build() {
      Sysfs.at(root);
      return new RdmaHost(this);
    }
  }
}
