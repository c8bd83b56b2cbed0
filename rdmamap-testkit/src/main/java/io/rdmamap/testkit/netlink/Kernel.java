package io.rdmamap.testkit.netlink;

import static com.google.common.base.Preconditions.checkState;

import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.internal.message.NetlinkSocket;
import io.rdmamap.netlink.internal.message.NetlinkSource;
import io.rdmamap.netlink.internal.message.NetlinkUnavailableException;
import io.rdmamap.netlink.internal.message.Processes;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import io.rdmamap.testkit.FakeDevice;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.internal.PluginContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The state behind the simulated sockets. Callers hold {@link #lock}. */
final class Kernel implements NetlinkSource {
  static {
    PluginContext.register(Kernel.class, Kernel::install);
  }

  final Object lock;
  final FakeHost fake;

  /** False for a capture that has no netlink section, which is not one with no connections. */
  boolean isAvailable;

  /** The mode that a capture recorded. */
  Optional<NamespaceMode> capturedMode = Optional.empty();

  int openSockets;

  private final PluginContext context;
  private final Map<FakeDevice, DeviceState> states = new HashMap<>();
  private final Map<Integer, Owner> threads = new HashMap<>();
  private int nextIndex;

  Kernel(PluginContext context) {
    this.context = context;
    this.lock = context.lock();
    this.fake = context.get(FakeHost.class);
    this.isAvailable = !context.isReplay();
  }

  private static void install(PluginContext context) {
    var kernel = new Kernel(context);
    var connections = new FakeConnections(kernel);
    context.source(NetlinkSource.class, kernel);
    context.attach(FakeConnections.class, connections);
    if (context.isReplay()) {
      context.loadSection("netlink", new SectionLoader(kernel, connections)::load);
    } else {
      context.find(HostPreset.class).ifPresent(new Presets(kernel.fake, connections)::furnish);
    }
  }

  List<DeviceState> devices() {
    return fake.devices().stream().map(this::state).toList();
  }

  DeviceState state(String device) {
    FakeDevice found = fake.device(device);
    checkState(found.isPlugged(), "%s is unplugged", device);
    return state(found);
  }

  /** A device that was plugged in again has a new index and has lost its resources. */
  private DeviceState state(FakeDevice device) {
    Object key = context.unlogged(() -> folderKey(device)).orElse(null);
    DeviceState state = states.get(device);
    if (state == null || (key != null && state.folderKey != null && !key.equals(state.folderKey))) {
      state = new DeviceState(device, nextIndex++);
      states.put(device, state);
    }
    if (key != null) {
      state.folderKey = key;
    }
    return state;
  }

  Optional<DeviceState> byIndex(int index) {
    return states.values().stream()
        .filter(known -> known.index == index && known.device.isPlugged())
        .findAny()
        .map(known -> state(known.device))
        .filter(current -> current.index == index);
  }

  private Optional<Object> folderKey(FakeDevice device) {
    try {
      var folder = fake.root().resolve("sys/class/infiniband").resolve(device.name());
      return Optional.ofNullable(Files.readAttributes(folder, BasicFileAttributes.class).fileKey());
    } catch (IOException faultInSysfs) {
      return Optional.empty();
    }
  }

  /** Makes a process known to {@link #ownerOf}. */
  void register(Owner owner) {
    owner.threadId().ifPresent(thread -> threads.put(thread, owner));
  }

  Optional<NamespaceMode> namespaceMode() {
    if (context.isReplay()) {
      return capturedMode;
    }
    try {
      String flag =
          Files.readString(fake.root().resolve("sys/module/ib_core/parameters/netns_mode"));
      return Optional.of(flag.startsWith("N") ? NamespaceMode.EXCLUSIVE : NamespaceMode.SHARED);
    } catch (IOException removed) {
      return Optional.empty();
    }
  }

  Optional<DeviceState.Attachment> attachment(DeviceState state, int port) {
    if (context.isReplay()) {
      return Optional.ofNullable(state.attachments.get(port));
    }
    int ipoibAddressChars = 20 * 3 - 1;
    FakePort own = state.device.port(port);
    return own.netdev()
        .flatMap(netdev -> fake.host().netdev(netdev.name()))
        .filter(netdev -> netdev.hardwareAddress().orElse("").length() != ipoibAddressChars)
        .map(netdev -> new DeviceState.Attachment(netdev.name(), netdev.index()));
  }

  @Override
  public Processes.Task ownerOf(int threadId) {
    synchronized (lock) {
      Owner owner = threads.getOrDefault(threadId, Owner.process(threadId));
      return new Processes.Task(owner.pid().orElseThrow(), owner.command());
    }
  }

  @Override
  public NetlinkSocket open() {
    synchronized (lock) {
      if (!isAvailable) {
        throw new NetlinkUnavailableException("the capture has no netlink section");
      }
      openSockets++;
      return new Socket();
    }
  }

  private final class Socket implements NetlinkSocket {
    private final Deque<byte[]> pending = new ArrayDeque<>();
    private boolean closed;

    @Override
    public void send(byte[] datagram) {
      synchronized (lock) {
        checkState(!closed, "the socket is closed");
        Replies replies = new Replies(Kernel.this, datagram);
        replies.firmwareAsked().ifPresent(state -> context.awaitFirmware(state.device.name()));
        pending.addAll(context.unlogged(replies::datagrams));
      }
    }

    @Override
    public int receive(byte[] buffer, Duration timeout) {
      byte[] datagram = pending.poll();
      if (datagram == null) {
        return TIMED_OUT;
      }
      System.arraycopy(datagram, 0, buffer, 0, Math.min(datagram.length, buffer.length));
      return datagram.length;
    }

    @Override
    public void close() {
      synchronized (lock) {
        openSockets -= closed ? 0 : 1;
        closed = true;
      }
    }
  }
}
