package io.rdmamap.internal.counter;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Ticker;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Descriptors;
import io.rdmamap.internal.fs.FileBudget;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.live.DirectSource;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The sampler. With a budget of no files it is also the reader of single snapshots. */
public final class SysfsSampler implements Sampler {
  private final DeviceFilter filter;
  private final Sampling request;
  private final ByteBuffer scratch;
  private final @Nullable String onlyDevice;
  private final ReentrantLock turn = new ReentrantLock();
  private Map<String, DeviceCounterReader> readers = new HashMap<>();
  private Map<String, DeviceCounterReader> previous = new HashMap<>();
  private Sysfs listing;
  private volatile boolean wasShort;
  private volatile boolean closed;

  /** Creates a sampler, which opens nothing until its first sample. */
  public SysfsSampler(
      Path root,
      Ticker ticker,
      DeviceFilter filter,
      CounterSelection selection,
      @Nullable CounterSource source,
      @Nullable DirectSource direct,
      int maxOpenFiles) {
    this(
        new Sampling(
            root,
            root.toAbsolutePath().normalize(),
            selection,
            source,
            direct,
            ticker,
            new FileBudget(maxOpenFiles, root)),
        filter.and(selection.filter()),
        Sysfs.at(root),
        null);
  }

  private SysfsSampler(
      Sampling request, DeviceFilter filter, Sysfs listing, @Nullable String onlyDevice) {
    this.request = request;
    this.filter = filter;
    this.listing = listing;
    this.onlyDevice = onlyDevice;
    // A direct buffer saves a copy on each read, but is too dear to make for one snapshot.
    this.scratch =
        request.budget().isEmpty()
            ? ByteBuffer.allocate(Attribute.SHORT_READ)
            : ByteBuffer.allocateDirect(Attribute.SHORT_READ);
  }

  /** Returns a sampler of one device, for another thread, within this one's budget of files. */
  SysfsSampler forDevice(String name) {
    return new SysfsSampler(request.part(), filter, listing, name);
  }

  Sampling request() {
    return request;
  }

  Devices look() {
    return new Devices(Sysfs.at(request.root()), filter);
  }

  /** Lists afresh the devices that the filter keeps. */
  List<String> deviceNames() {
    if (onlyDevice != null) {
      return List.of(onlyDevice);
    }
    List<String> names = listing.deviceNames();
    if (names.isEmpty()) {
      // The class is made anew when its module is, and a root that has gone must say so.
      listing = Sysfs.at(request.root());
    }
    List<String> kept = new ArrayList<>(names.size());
    for (String name : names) {
      if (filter.includesDevice(name)) {
        kept.add(name);
      }
    }
    return kept;
  }

  @Override
  public CounterSnapshot sample() {
    checkState(!closed, "the sampler is closed");
    turn.lock();
    try {
      checkState(!closed, "the sampler is closed");
      return sampleWithinBudget();
    } finally {
      turn.unlock();
      releaseIfClosed();
    }
  }

  private CounterSnapshot sampleWithinBudget() {
    FileBudget budget = request.budget();
    while (true) {
      int before = budget.held();
      var unused = Descriptors.mayHaveRunOut();
      try {
        CounterSnapshot snapshot = sampleOnce();
        wasShort = Descriptors.mayHaveRunOut();
        if (!(wasShort || budget.held() > before) || !isStarved()) {
          return snapshot;
        }
      } catch (RdmaException e) {
        if (!isStarved()) {
          throw e;
        }
      }
      budget.shrink();
      release(readers);
    }
  }

  /** Returns whether the last sample may lack values for want of descriptors. */
  boolean wasShort() {
    return wasShort;
  }

  /** Returns whether the process is out of descriptors while this sampler holds some. */
  private boolean isStarved() {
    return request.budget().held() > 0 && !listing.canOpenFiles();
  }

  private CounterSnapshot sampleOnce() {
    long start = request.ticker().read();
    List<String> names = deviceNames();
    Map<String, DeviceCounterReader> recycled = previous;
    previous = readers;
    readers = recycled;
    List<DeviceCounters> devices = new ArrayList<>(names.size());
    Set<Problem> problems = new LinkedHashSet<>();
    Devices finder = null;
    try {
      for (String name : names) {
        DeviceCounterReader reader = previous.get(name);
        if (reader != null && reader.isUpToDate()) {
          previous.remove(name);
        } else {
          if (reader != null) {
            reader.release();
          }
          finder = finder != null ? finder : look();
          reader = find(finder, name, problems);
        }
        if (reader != null) {
          readers.put(name, reader);
          DeviceCounters counters = reader.read(scratch, problems);
          if (counters != null) {
            devices.add(counters);
          }
        }
      }
    } finally {
      release(previous);
    }
    return CounterSnapshot.of(devices, problems, start, request.origin());
  }

  private @Nullable DeviceCounterReader find(Devices finder, String name, Set<Problem> problems) {
    DeviceDir device = finder.find(name);
    if (device == null) {
      problems.addAll(finder.sysfs().problems());
      finder.sysfs().problems().clear();
      return null;
    }
    return new DeviceCounterReader(request, finder.sysfs(), device);
  }

  private static void release(Map<String, DeviceCounterReader> some) {
    if (!some.isEmpty()) {
      some.values().forEach(DeviceCounterReader::release);
      some.clear();
    }
  }

  @Override
  public void close() {
    closed = true;
    releaseIfClosed();
  }

  /** A read may be stuck for minutes, so whoever has the turn last closes the files. */
  private void releaseIfClosed() {
    if (closed && turn.tryLock()) {
      try {
        release(readers);
      } finally {
        turn.unlock();
      }
    }
  }
}
