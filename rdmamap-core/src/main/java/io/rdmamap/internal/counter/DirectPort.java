package io.rdmamap.internal.counter;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.primitives.UnsignedLongs;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.device.Values;
import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import io.rdmamap.internal.live.DirectSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads an InfiniBand port's {@code counters} by datagrams to its own LID, whenever that gives what
 * the files would. It reports no problem: the files are read instead, and tell of any.
 */
final class DirectPort {
  private static final long FIRST_PAUSE = SECONDS.toNanos(10);
  private static final long LONGEST_PAUSE = MINUTES.toNanos(10);
  private static final long COMPARE_EVERY = MINUTES.toNanos(1);
  private static final int FIRST_MULTICAST_LID = 0xc000;

  private final DirectSource source;
  private final Path root;
  private final RdmaDevice device;
  private final PortId id;
  private final Dir dir;
  private final GroupReader group;
  private final CounterSet template;
  private final Attribute lidFile;
  private final List<String> wanted;

  /** The index of the traffic counter that is compared with its file; -1 if none is wanted. */
  private final int witness;

  private @Nullable Dir node;
  private DirectSource.@Nullable Asker asker;

  /** The LID of the last sample; 0 if that was not direct. */
  private int lid;

  private boolean steady;
  private long comparedAt;
  private long failedAt;
  private long pause;

  DirectPort(
      Sampling request, RdmaDevice device, PortId id, Dir dir, GroupReader group, OpenFiles files) {
    this.source = requireNonNull(request.direct());
    this.root = request.root();
    this.device = device;
    this.id = id;
    this.dir = dir;
    this.group = group;
    this.template = group.templateFrom(DirectSource.NAME);
    this.lidFile = files.add(dir, "lid");
    this.wanted = names(group.selected());
    this.witness =
        wanted.stream()
            .filter(name -> name.endsWith("_data") || name.endsWith("_packets"))
            .min((a, b) -> Boolean.compare(!a.startsWith("port_"), !b.startsWith("port_")))
            .map(wanted::indexOf)
            .orElse(-1);
  }

  private static List<String> names(List<CounterInfo> infos) {
    return List.copyOf(Lists.transform(infos, CounterInfo::name));
  }

  /** Returns why a port can never be read in this way, if so. */
  static Optional<String> whyNever(RdmaDevice device, PortRole role, Dir dir) {
    String layer = dir.probeText("link_layer");
    // Omni-Path calls its link layer InfiniBand, but has other datagrams.
    if (layer == null
        || !layer.strip().equals("InfiniBand")
        || device.driver().equals(Optional.of("hfi1"))) {
      return Optional.of("it is not InfiniBand");
    }
    // The agent at a virtual function's or a plane's LID may speak for the whole link.
    return role == PortRole.PHYSICAL ? Optional.empty() : Optional.of("it has no link of its own");
  }

  /** Returns whether this sample and the last were answered at one LID, so that the link is up. */
  boolean isSteady() {
    return steady;
  }

  /** Returns the counters; null if the files must be read. */
  @Nullable CounterSet read(ByteBuffer scratch, long now) {
    steady = false;
    if (lid == 0 && pause > 0 && now - failedAt < pause) {
      return null;
    }
    int before = lid;
    lid = 0;
    try {
      int address = before != 0 ? before : activeLid(scratch);
      if (address == 0) {
        return giveUp("it is not active", FIRST_PAUSE, now);
      }
      long[] values = ask(address, before == 0 || now - comparedAt >= COMPARE_EVERY, now);
      // A subnet manager can give the LID to another node at any time, which would then answer.
      if (lid(scratch) != address) {
        return giveUp("its LID has changed", 0, now);
      }
      lid = address;
      steady = before != 0;
      pause = 0;
      return group.adopt(template, values, scratch);
    } catch (IOException | IllegalArgumentException e) {
      return giveUp("its state, LID or counters cannot be read", longerPause(), now);
    } catch (RdmaException e) {
      return giveUp(String.valueOf(e.getMessage()), longerPause(), now);
    }
  }

  private long longerPause() {
    return Math.max(FIRST_PAUSE, Math.min(2 * pause, LONGEST_PAUSE));
  }

  private @Nullable CounterSet giveUp(String why, long forNanos, long now) {
    failedAt = now;
    pause = forNanos;
    source.fellBack(id, why);
    return null;
  }

  /**
   * The driver serves the files, but firmware may answer a datagram, and may count the link's
   * traffic where the driver counts one function's. So the answer must lie between two reads.
   */
  private long[] ask(int address, boolean compare, long now) throws IOException {
    DirectSource.Asker ready = asker();
    if (!compare || witness < 0) {
      return ready.ask(address);
    }
    Attribute file = group.listing().dir().attribute(wanted.get(witness));
    long least = UnsignedLongs.parseUnsignedLong(file.text().strip());
    long[] values = ready.ask(address);
    long most = UnsignedLongs.parseUnsignedLong(file.text().strip());
    if (Long.compareUnsigned(least, values[witness]) > 0
        || Long.compareUnsigned(values[witness], most) > 0) {
      throw new RdmaException("its agent counts other traffic than its files do");
    }
    comparedAt = now;
    return values;
  }

  /** Nodes are numbered anew when ib_umad is loaded again. */
  private DirectSource.Asker asker() throws IOException {
    if (asker == null || node == null || !node.isCurrent()) {
      node = findNode();
      asker =
          source.asker(
              new DirectSource.Question(
                  root,
                  id,
                  device.nodeGuid(),
                  node.name(),
                  names(group.listing().infos()),
                  wanted));
    }
    return asker;
  }

  private Dir findNode() throws IOException {
    Dir nodes = Sysfs.at(root).dir("class/infiniband_mad");
    if (nodes != null) {
      for (String name : nodes.listOrThrow()) {
        Dir each = name.startsWith("umad") ? nodes.probe(name) : null;
        if (each != null && says(each, "ibdev", id.device()) && says(each, "port", id.number())) {
          return each;
        }
      }
    }
    throw new RdmaException("there is no umad node: run 'modprobe ib_umad'");
  }

  private static boolean says(Dir folder, String file, Object value) {
    return Objects.requireNonNullElse(folder.probeText(file), "").strip().equals(value.toString());
  }

  private int activeLid(ByteBuffer scratch) throws IOException {
    return PortState.ACTIVE.equals(Values.portState(dir.attribute("state").text()))
        ? lid(scratch)
        : 0;
  }

  /** Returns 0 for anything but a port's own address. */
  private int lid(ByteBuffer scratch) throws IOException {
    String text = Text.decode(lidFile.read(scratch)).strip();
    Integer number = text.startsWith("0x") ? Ints.tryParse(text.substring(2), 16) : null;
    return number != null && number > 0 && number < FIRST_MULTICAST_LID ? number : 0;
  }
}
