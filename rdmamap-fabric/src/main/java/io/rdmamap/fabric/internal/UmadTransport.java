package io.rdmamap.fabric.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Suppliers;
import io.rdmamap.device.Guid;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.linux.Descriptor;
import io.rdmamap.internal.linux.Errno;
import io.rdmamap.internal.linux.NativeAccess;
import io.rdmamap.internal.linux.SystemCallException;
import io.rdmamap.internal.live.LiveSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running kernel's {@code /dev/infiniband/umad*} nodes. */
public final class UmadTransport implements MadTransport {
  private final Path root;
  private final Supplier<Boolean> showsRunningKernel;

  /** By more than the node, whose number is used again after a replug, perhaps for another port. */
  private final Map<Port, UmadChannel> attached = new HashMap<>();

  private final Map<Descriptor, UmadChannel> open = new HashMap<>();
  private final Deque<Descriptor> readable = new ArrayDeque<>();
  private List<Descriptor> watched = List.of();

  /** Serves the devices under a root, if they are this machine's. */
  public UmadTransport(Path root) {
    this.root = root;
    this.showsRunningKernel = Suppliers.memoize(() -> LiveSystem.showsRunningKernel(root));
  }

  @Override
  public Channel attach(Port port) {
    String node =
        port.node().orElseThrow(() -> unsupported("there is no umad node: run 'modprobe ib_umad'"));
    UmadChannel channel = attached.get(port);
    if (channel == null) {
      channel = open(port, node);
      attached.put(port, channel);
      open.put(channel.descriptor(), channel);
      watched = List.copyOf(open.keySet());
    }
    return channel;
  }

  private UmadChannel open(Port port, String node) {
    String path = "/dev/infiniband/" + node;
    try {
      if (!isOfThisMachine(port, node)) {
        throw unsupported(
            "the root " + root + " is not this machine's, and a copy has no fabric to ask");
      }
      return UmadChannel.open(path);
    } catch (NativeAccess.Unavailable e) {
      throw new RdmaException(Problem.Kind.UNSUPPORTED, String.valueOf(e.getMessage()), e);
    } catch (SystemCallException e) {
      Problem.Kind kind = Errno.kindOf(e.errno());
      String why =
          kind == Problem.Kind.DENIED
              ? "permission denied. Run as root, or let a udev rule give this user the umad nodes"
              : e.errno() == Errno.ENOENT
                  ? "there is no such node here. A container must be given it"
                  : e.getMessage();
      throw new RdmaException(kind, "cannot use " + path + ": " + why, e);
    }
  }

  private boolean isOfThisMachine(Port port, String node) {
    String device = port.id().device();
    String entry = "/sys/class/infiniband_mad/" + node;
    return showsRunningKernel.get()
        || (root.getFileSystem().equals(FileSystems.getDefault()) // not a replayed capture
            && liveText(entry + "/ibdev").equals(device)
            && liveText(entry + "/port").equals(Integer.toString(port.id().number()))
            && LiveSystem.isSameDevice(port.nodeGuid(), liveGuid(device), () -> false));
  }

  private static Optional<Guid> liveGuid(String device) {
    try {
      return Optional.of(Guid.parse(liveText("/sys/class/infiniband/" + device + "/node_guid")));
    } catch (IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }

  /** Reads as the node will be opened, so that whatever stands in for one does for both. */
  private static String liveText(String path) {
    try (Descriptor file = Descriptor.openToRead(path)) {
      byte[] bytes = new byte[128];
      return new String(bytes, 0, Math.max(0, file.read(bytes)), US_ASCII).strip();
    } catch (SystemCallException absent) {
      return "";
    }
  }

  private static RdmaException unsupported(String message) {
    return new RdmaException(Problem.Kind.UNSUPPORTED, message, null);
  }

  @Override
  public @Nullable Datagram receive(long waitNanos) {
    if (watched.isEmpty()) {
      LockSupport.parkNanos(waitNanos);
      return null;
    }
    if (readable.isEmpty()) {
      try {
        readable.addAll(Descriptor.awaitAny(watched, Duration.ofNanos(waitNanos)));
      } catch (SystemCallException e) {
        throw new RdmaException("cannot wait for the fabric: " + e.getMessage(), e);
      }
    }
    UmadChannel channel = open.get(readable.poll());
    try {
      return channel == null ? null : channel.read();
    } catch (SystemCallException e) {
      // The device has gone. What it had in flight times out, and cannot be sent again.
      channel.close(e);
      open.remove(channel.descriptor());
      attached.values().remove(channel);
      watched = List.copyOf(open.keySet());
      return null;
    }
  }

  @Override
  public long nanos() {
    return System.nanoTime();
  }

  /** Closes the nodes. A later {@link #attach} opens its own again. */
  @Override
  public void close() {
    watched.forEach(Descriptor::close);
    watched = List.of();
    attached.clear();
    open.clear();
    readable.clear();
  }
}
