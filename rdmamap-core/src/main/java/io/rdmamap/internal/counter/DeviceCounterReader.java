package io.rdmamap.internal.counter;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.DeviceReader;
import io.rdmamap.internal.device.PortRoles;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.value.DeviceBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the selected counters of one device, for as long as it stays the same device. */
final class DeviceCounterReader {
  private static final long RELIST_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final CounterSet NO_DEVICE_COUNTERS =
      CounterSet.unavailable(CounterGroup.HARDWARE, Reading.Reason.NOT_EXPOSED, "not exposed here");

  private final Ticker ticker;
  private final DeviceDir device;
  private final Set<Problem> problems;
  private final OpenFiles files;
  private final RdmaDevice identity;
  private final @Nullable Object registration;
  private final @Nullable GroupReader hardware;
  private final List<PortReader> ports = new ArrayList<>();
  private final List<PortCounters> scratchPorts = new ArrayList<>();

  /**
   * What went wrong while finding the files. It holds for every sample until they are found anew.
   */
  private final ImmutableList<Problem> standingProblems;

  /** The ports that the filter leaves out for their link, which may yet change. */
  private final int portsLeftOut;

  private long samples;
  private long listedAt;

  /** Finds the device's files. The look at the root must have no problems pending. */
  DeviceCounterReader(Sampling request, Sysfs sysfs, DeviceDir device) {
    this.ticker = request.ticker();
    this.device = device;
    this.problems = sysfs.problems();
    this.files = new OpenFiles(request.budget());
    this.registration = device.dir().key();
    this.listedAt = ticker.read();
    Dir dir = device.dir();
    List<String> entries = files.list(dir);
    identity =
        DeviceBuilder.of(device.name())
            .nodeGuid(entries.contains("node_guid") ? DeviceReader.guid(dir, "node_guid") : null)
            .systemImageGuid(
                entries.contains("sys_image_guid")
                    ? DeviceReader.guid(dir, "sys_image_guid")
                    : null)
            .driver(device.driver())
            .pciFunction(device.pciOutline())
            .build();
    Map<PortId, Dir> kept = device.keptPorts();
    portsLeftOut = device.ports().size() - kept.size();
    hardware =
        !(kept.isEmpty() && portsLeftOut > 0) && entries.contains(CounterGroup.HARDWARE.folder())
            ? hardwareReader(request.selection().forDevice(device.name()))
            : null;
    Dir portList = dir.child("ports");
    if (portList != null) {
      files.list(portList);
    }
    PortRoles roles = PortRoles.of(device, sysfs);
    Dir oldCm = oldCmFolder(sysfs, entries);
    for (Map.Entry<PortId, Dir> port : kept.entrySet()) {
      PortId id = port.getKey();
      Dir portCm = child(oldCm, Integer.toString(id.number()));
      ports.add(new PortReader(request, identity, roles, id, port.getValue(), portCm, files));
    }
    standingProblems = ImmutableList.copyOf(problems);
  }

  private @Nullable GroupReader hardwareReader(CounterSelection selection) {
    CounterGroup group = CounterGroup.HARDWARE;
    Dir folder =
        selection.mayInclude(group) && !selection.isTrafficOnly()
            ? device.dir().child(group.folder())
            : null;
    if (folder == null) {
      return null;
    }
    GroupReader.Contents listing =
        GroupReader.Contents.of(group, folder, identity.driver().orElse(null), files);
    return new GroupReader(listing, selection.select(listing.infos()), null, files);
  }

  /** Before Linux 5.2 it is a class of its own, whose link leads back under the device. */
  private @Nullable Dir oldCmFolder(Sysfs sysfs, List<String> entries) {
    return child(
        entries.contains(device.name()) ? device.dir() : sysfs.dir("class/infiniband_cm"),
        device.name());
  }

  private static @Nullable Dir child(@Nullable Dir dir, String name) {
    return dir == null ? null : dir.child(name);
  }

  /** Returns whether the name still leads to this device, and its files are the same ones. */
  boolean isUpToDate() {
    if (!device.dir().isCurrent() || files.anyReplaced()) {
      return false;
    }
    // The kernel adds a new device's folders bit by bit, so look again often at first. Later they
    // change only when a module such as ib_cm is loaded.
    long now = ticker.read();
    if (Long.bitCount(samples) == 1 || now - listedAt >= RELIST_NANOS) {
      listedAt = now;
      return standingProblems.isEmpty()
          && !files.anyListingChanged()
          && (portsLeftOut == 0 || device.keptPorts().size() == ports.size());
    }
    return true;
  }

  /** Returns the counters; null if the device went away meanwhile, or no link of it is wanted. */
  @Nullable DeviceCounters read(ByteBuffer scratch, Collection<Problem> allProblems) {
    boolean wereHeld = samples++ > 0 && files.allHeld();
    long start = ticker.read();
    CounterSet own = hardware == null ? NO_DEVICE_COUNTERS : hardware.read(scratch, start);
    scratchPorts.clear();
    for (int i = 0; i < ports.size(); i++) {
      scratchPorts.add(ports.get(i).read(scratch, start));
    }
    // An open file follows its device, but a path may have come to name another.
    boolean same = (wereHeld && problems.isEmpty()) || device.dir().isCurrent();
    if (!same) {
      device.reportVanished();
    } else if (!standingProblems.isEmpty()) {
      allProblems.addAll(standingProblems);
    }
    if (!problems.isEmpty()) {
      allProblems.addAll(problems);
      problems.clear();
    }
    return same && !(ports.isEmpty() && portsLeftOut > 0)
        ? new DeviceCounters(identity, own, ImmutableList.copyOf(scratchPorts), start, registration)
        : null;
  }

  void release() {
    files.release();
  }
}
