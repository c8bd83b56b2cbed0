package io.rdmamap.netlink;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.health.HealthRule;
import io.rdmamap.internal.call.DriverCall;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.direct.SourceOpener;
import io.rdmamap.netlink.internal.capture.Recorded;
import io.rdmamap.netlink.internal.kernel.RunningKernel;
import io.rdmamap.netlink.internal.message.Conversation;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.nldev.PortNetdev;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads a host's connections, queues and hardware counters over RDMA netlink. It needs no privilege
 * and changes nothing.
 *
 * <pre>{@code
 * try (var netlink = RdmaNetlink.open(RdmaDevices.host())) {
 *   for (Connection connection : netlink.connections()) ...
 * }
 * }</pre>
 *
 * <p>It reads the devices and ports that the host's filter keeps. A host with no devices gives
 * empty listings, and opens no socket. A device that cannot be read is one of a listing's problems.
 * If nothing can be read, a method throws {@link io.rdmamap.device.RdmaException} with the cause.
 *
 * <p>It is also a {@link CounterSource}, for containers, whose sysfs hides the counters.
 *
 * <p>Thread-safe; calls take turns, but one that is held up for 50 ms opens a second socket for
 * itself, so that a hung adapter does not block the reads of the others. Between calls it holds at
 * most one, from its first read until {@link #close}, in the network namespace of the thread that
 * read.
 */
public final class RdmaNetlink implements CounterSource {
  private static final Duration DEFAULT_TIME_LIMIT = Duration.ofSeconds(10);
  private static final Duration LONGEST_TIME_LIMIT = Duration.ofDays(1);

  private final RdmaHost host;
  private final NetlinkSource source;
  private final @Nullable Recording recording;
  private final Sessions sessions;

  private RdmaNetlink(RdmaHost host, Duration timeLimit) {
    this.host = host;
    this.recording = host.source(Recorded.class).map(Recording.class::cast).orElse(null);
    this.source = host.source(NetlinkSource.class).orElseGet(RunningKernel::new);
    this.sessions = new Sessions(() -> new KernelView(host, new Conversation(source, timeLimit)));
  }

  /** Returns a client with a time limit of 10 seconds. Nothing is read or loaded yet. */
  public static RdmaNetlink open(RdmaHost host) {
    return open(host, DEFAULT_TIME_LIMIT);
  }

  /**
   * As {@link #open(RdmaHost)}, with the time that one request may take: one list of one device.
   * Only the host's {@link io.rdmamap.Deadline} ends the wait for a driver that blocks inside the
   * kernel.
   */
  public static RdmaNetlink open(RdmaHost host, Duration timeLimit) {
    checkArgument(
        timeLimit.compareTo(Duration.ZERO) > 0 && timeLimit.compareTo(LONGEST_TIME_LIMIT) <= 0,
        "the time limit must be positive and at most a day, not %s",
        timeLimit);
    return new RdmaNetlink(host, timeLimit);
  }

  /**
   * Returns the section that adds connections, queues and netlink's counters to a capture. A masked
   * capture keeps process IDs and port numbers, and leaves out commands.
   */
  public static CaptureSection captureSection() {
    return new NetlinkSection();
  }

  /**
   * Returns the health rule {@code qp-errors}, as {@code HealthPolicy.installed()} has it. A
   * management queue pair in error degrades its port, and any other is a note.
   */
  public static HealthRule qpErrorRule() {
    return new QpErrorRule(0, false);
  }

  /**
   * As {@link #qpErrorRule()}, but more new errors than this between two moments degrade a port.
   */
  public static HealthRule qpErrorRule(int tolerated) {
    checkArgument(tolerated >= 0, "a limit is not negative: %s", tolerated);
    return new QpErrorRule(tolerated, true);
  }

  /**
   * Lists the rdma_cm IDs, with a wildcard listener once on each device. It costs two dumps a
   * device, the sysfs attributes of each device that has a bound ID, and two {@code /proc} files an
   * owner.
   */
  public Listing<Connection> connections() {
    return read(ResourceLists::connections);
  }

  /**
   * Counts the rdma_cm IDs by state, for monitoring: one dump a device, and no owner is looked up.
   * The kinds are the names of the states, each with 0 if no ID is in it. A wildcard listener
   * counts on each device.
   */
  public Listing<ResourceCounts> connectionCounts() {
    return read(Owner::process, ResourceLists::connectionCounts);
  }

  /**
   * Lists the queue pairs, those of a driver's own type included. The kernel queries the driver for
   * each, which on real adapters is a firmware command; {@link #resourceCounts} only counts them.
   */
  public Listing<QueuePair> queuePairs() {
    return read(ResourceLists::queuePairs);
  }

  /** Lists the completion queues, in one dump a device. */
  public Listing<CompletionQueue> completionQueues() {
    return read(ResourceLists::completionQueues);
  }

  /** Lists the memory regions, in one dump a device. */
  public Listing<MemoryRegion> memoryRegions() {
    return read(ResourceLists::memoryRegions);
  }

  /** Reads the four lists that have owners, from which the totals of each process follow. */
  public Resources resources() {
    return read(
        reader ->
            new Resources(
                reader.connections(),
                reader.queuePairs(),
                reader.completionQueues(),
                reader.memoryRegions()));
  }

  /** Counts each device's resources, in one dump for all devices. */
  public Listing<ResourceCounts> resourceCounts() {
    return read(ResourceLists::resourceCounts);
  }

  /** Lists each port with its netdev for a capture, in one dump a device. */
  Listing<PortNetdev> ports() {
    return read(ResourceLists::ports);
  }

  /**
   * Returns how devices are shown to network namespaces; empty before Linux 5.2. Unlike the
   * listings, this asks the kernel even if the host has no devices.
   */
  public Optional<NamespaceMode> namespaceMode() {
    return use(view -> recording != null ? recording.namespaceMode() : view.namespaceMode());
  }

  /** Returns {@code netlink}, the source that its counters carry. */
  @Override
  public String name() {
    return HwCounterReader.SOURCE;
  }

  /**
   * Reads a port's {@code hw_counters}, enabled optional ones included, in one message and one
   * query of the driver. A failure is an unavailable set with its cause, not an exception.
   *
   * <p>Netlink has neither {@code counters/} nor the CM statistics. As mlx5 keeps its byte counts
   * only there, a pod with such an adapter still has none.
   */
  @Override
  public CounterSet hwCounters(RdmaDevice device, int port) {
    checkArgument(port >= 0, "a port number is not negative: %s", port);
    Function<KernelView, CounterSet> read =
        view ->
            recording != null
                ? recording.hwCounters(device, port)
                : new HwCounterReader(view).read(device, port);
    // A sampler under a deadline times the whole device, and this read with it.
    return DriverCall.Watch.CURRENT.get() != null ? sessions.use(read) : use(read);
  }

  /**
   * Returns a host that takes over netlink the counters that its sysfs hides, as a container's
   * does, unless it has a counter source already. There is nothing to close.
   */
  public static RdmaHost withFallback(RdmaHost host) {
    return host.toBuilder().source(SourceOpener.class, () -> open(host).asFallback()).build();
  }

  /**
   * Returns this client as a source that is asked only about ports whose sysfs shows no counters,
   * as in a container. Elsewhere it costs nothing, and loads no native code. Closing it closes this
   * client.
   */
  public CounterSource asFallback() {
    return new FallbackSource(this);
  }

  /**
   * Closes the socket, without waiting for a read in progress. Later reads throw
   * IllegalStateException.
   */
  @Override
  public void close() {
    sessions.close();
  }

  private <T> T use(Function<KernelView, T> call) {
    return host.source(Supervisor.class)
        .orElse(Supervisor.NONE)
        .lookUp("netlink", () -> sessions.use(call));
  }

  private <T> T read(Function<ResourceLists, T> what) {
    return read(this::ownerOf, what);
  }

  private Owner ownerOf(int threadId) {
    var process = source.ownerOf(threadId);
    return Owner.process(process.pid(), process.command()).withThread(threadId);
  }

  private <T> T read(IntFunction<Owner> processes, Function<ResourceLists, T> what) {
    return use(
        view ->
            what.apply(
                recording != null
                    ? recording.listsOf(host)
                    : new ResourceReader(host, view, processes)));
  }
}
