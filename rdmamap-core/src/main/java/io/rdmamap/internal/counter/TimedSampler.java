package io.rdmamap.internal.counter;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.deadline.NoAnswerException;
import io.rdmamap.internal.deadline.Round;
import io.rdmamap.internal.deadline.Timekeeper;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.value.DeviceBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A sampler under a deadline. Each device has one of its own, which alone is lost if it hangs. */
public final class TimedSampler implements Sampler {
  private final SysfsSampler whole;
  private final Timekeeper keeper;
  private final Map<String, SysfsSampler> byDevice = new ConcurrentHashMap<>();
  private volatile boolean closed;

  /** Creates a sampler that reads what another would, and shares out its budget of files. */
  public TimedSampler(SysfsSampler whole, Timekeeper keeper) {
    this.whole = whole;
    this.keeper = keeper;
  }

  @Override
  public synchronized CounterSnapshot sample() {
    checkState(!closed, "the sampler is closed");
    try {
      return sample(whole.request().ticker().read(), whole.deviceNames());
    } finally {
      if (closed) {
        close(); // It came too early for the samplers that this call added.
      }
    }
  }

  private CounterSnapshot sample(long start, List<String> names) {
    Set<String> present = Set.copyOf(names);
    byDevice.forEach(
        (name, sampler) -> {
          if (!present.contains(name)) {
            sampler.close();
            byDevice.remove(name);
          }
        });
    Map<String, Supplier<CounterSnapshot>> reads = new LinkedHashMap<>();
    for (String name : names) {
      SysfsSampler sampler = byDevice.computeIfAbsent(name, whole::forDevice);
      reads.put(DeviceDir.pathOf(name), sampler::sample);
    }
    Round<CounterSnapshot> round = keeper.start(reads);
    List<DeviceCounters> devices = new ArrayList<>(names.size());
    Set<Problem> problems = new LinkedHashSet<>();
    Devices finder = null;
    for (String name : names) {
      try {
        String path = DeviceDir.pathOf(name);
        CounterSnapshot one = round.get(path);
        if (requireNonNull(byDevice.get(name)).wasShort()) {
          // The other devices' reads may have taken them, and have now ended.
          one = keeper.start(Map.of(path, requireNonNull(reads.get(path)))).get(path);
        }
        devices.addAll(one.devices());
        problems.addAll(one.problems());
      } catch (NoAnswerException e) {
        problems.add(e.at(DeviceDir.pathOf(name)));
        finder = finder != null ? finder : whole.look();
        for (DeviceDir device : finder.find(List.of(name))) {
          devices.add(outline(device, "timed out: " + e.getMessage(), start));
        }
      }
    }
    return CounterSnapshot.of(devices, problems, start, whole.request().origin());
  }

  /** Folders and links alone, which the kernel serves without the driver. */
  private DeviceCounters outline(DeviceDir device, String why, long nanos) {
    RdmaDevice identity =
        DeviceBuilder.of(device.name())
            .pciFunction(device.pciOutline())
            .driver(device.pciAddress() == null ? null : device.driver())
            .build();
    List<PortCounters> ports = new ArrayList<>();
    device.ports().forEach((id, dir) -> ports.add(new PortCounters(id, groups(dir, why))));
    return new DeviceCounters(
        identity,
        timedOut(CounterGroup.HARDWARE, why),
        ImmutableList.copyOf(ports),
        nanos,
        device.dir().key());
  }

  private List<CounterSet> groups(Dir port, String why) {
    List<CounterSet> groups = new ArrayList<>();
    for (CounterGroup group : CounterGroup.values()) {
      // A source can have hardware counters where sysfs shows none.
      boolean exists = group == CounterGroup.HARDWARE || port.has(group.folder());
      if (exists && whole.request().selection().mayInclude(group)) {
        groups.add(timedOut(group, why));
      }
    }
    return groups;
  }

  private static CounterSet timedOut(CounterGroup group, String why) {
    return CounterSet.unavailable(group, Reading.Reason.TIMED_OUT, why);
  }

  @Override
  public void close() {
    closed = true;
    byDevice.values().forEach(SysfsSampler::close);
  }
}
