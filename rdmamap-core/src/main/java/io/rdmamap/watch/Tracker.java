package io.rdmamap.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.device.NetdevTies;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Takes the turns: decides which devices to read, and works out what changed. A device is known by
 * its folder, which outlasts a rename and is made anew by a reload. Not thread-safe.
 */
final class Tracker {
  /** As many as a deadline reads side by side. */
  private static final int AT_ONCE = 16;

  private final RdmaHost host;
  private final Map<Object, WatchedDevice> known = new LinkedHashMap<>();

  /** The devices that the filter left out for their link layer, which only a reload changes. */
  private final Set<Object> unwanted = new HashSet<>();

  /** The problems of the last listing: devices that exist but cannot be entered. */
  private List<Problem> hidden = List.of();

  /** Whether a device slipped away from the last turn, in the midst of coming or going. */
  private boolean raced;

  /** Whether a turn failed, so that pushes were lost with it. */
  private boolean behind;

  Tracker(RdmaHost host) {
    // A port that goes down reports a low rate, and must not leave the watch for that.
    this.host =
        host.filter().selectsByRate()
            ? host.toBuilder().filter(DeviceFilter.onlyPorts(host.portIds())).build()
            : host;
  }

  /** The devices' folders at one moment. */
  private record Present(Devices look, Map<Object, DeviceDir> devices, List<Problem> problems) {}

  void start() {
    turn(new Agenda());
    known.values().forEach(WatchedDevice::settle);
  }

  /** Throws {@link RdmaException} if the devices cannot be listed, having forgotten nothing. */
  List<InventoryChange> turn(Agenda agenda) {
    agenda.everything |= behind;
    behind = true;
    raced = false;
    Present first = list();
    // A rename can hide a device from one listing, so it has gone only if two agree.
    Present listing = first.devices.keySet().containsAll(known.keySet()) ? first : list();
    Map<Object, DeviceDir> due = due(listing, agenda);
    Map<Object, DeviceDir> polled = new LinkedHashMap<>(agenda.states ? listing.devices : due);
    polled.keySet().retainAll(known.keySet());
    Map<Object, Pulse> pulses = pulses(listing, polled, agenda.losses ? polled : due);
    polled.forEach(
        (key, device) -> {
          if (!watched(key).accepts(pulses.get(key))) {
            due.put(key, device);
          }
        });
    Inventory fresh = read(due);

    List<InventoryChange> changes = new ArrayList<>();
    remove(first, listing, changes);
    update(listing, due, fresh, pulses, changes);
    hidden = listing.problems;
    unwanted.retainAll(listing.devices.keySet());
    behind = false;
    return InventoryChange.inOrder(
        changes, Collections2.transform(known.values(), WatchedDevice::name));
  }

  private Devices look() {
    return new Devices(Sysfs.at(host.root()), host.filter());
  }

  private Present list() {
    Devices look = look();
    Map<Object, DeviceDir> devices = new LinkedHashMap<>();
    for (DeviceDir device : look.all()) {
      devices.put(requireNonNullElse(device.dir().key(), device.name()), device);
    }
    return new Present(look, devices, List.copyOf(look.sysfs().problems()));
  }

  /** Returns the devices that must be read in full whatever their ports say. */
  private Map<Object, DeviceDir> due(Present listing, Agenda agenda) {
    NetdevTies pushed = new NetdevTies.Reader(listing.look).around(agenda.netdevs);
    Map<Object, DeviceDir> due = new HashMap<>();
    listing.devices.forEach(
        (key, dir) -> {
          WatchedDevice device = known.get(key);
          if (agenda.everything
              || (device != null && device.isUnread() && !unwanted.contains(key))
              || (device == null ? !unwanted.contains(key) : !device.name().equals(dir.name()))) {
            due.put(key, dir);
          }
          if (device != null && (agenda.devices.contains(dir.name()) || device.isTiedTo(pushed))) {
            device.unsettle();
            due.put(key, dir);
          } else if (device != null && agenda.followUp && device.takeFollowUp()) {
            due.put(key, dir);
          }
        });
    return due;
  }

  /** Leaves out a device that does not answer. */
  private Map<Object, Pulse> pulses(
      Present listing, Map<Object, DeviceDir> devices, Map<Object, DeviceDir> withLosses) {
    Deadline deadline = host.deadline().orElse(null);
    Map<Object, Pulse> pulses = new HashMap<>();
    for (List<Object> keys : Lists.partition(List.copyOf(devices.keySet()), AT_ONCE)) {
      Map<Object, Supplier<Pulse>> begun = new HashMap<>();
      for (Object key : keys) {
        WatchedDevice device = watched(key);
        String name = requireNonNull(devices.get(key)).name();
        Map<Integer, Losses> losses = withLosses.containsKey(key) ? device.losses() : Map.of();
        // A look serves one thread, so each read under a deadline makes its own.
        begun.put(
            key,
            deadline == null
                ? () -> Pulse.read(listing.look, name, losses)
                : deadline.start(
                    "/sys/class/infiniband/" + name, () -> Pulse.read(look(), name, losses)));
      }
      begun.forEach(
          (key, pulse) -> {
            try {
              Pulse answer = pulse.get();
              if (requireNonNull(devices.get(key)).dir().isCurrent()) {
                pulses.put(key, answer);
              }
            } catch (RdmaException noAnswer) {
              // The full read that follows names the cause, and does not wait for it again.
            }
          });
    }
    return pulses;
  }

  private Inventory read(Map<Object, DeviceDir> due) {
    String[] names = due.values().stream().map(DeviceDir::name).toArray(String[]::new);
    return due.isEmpty()
        ? Inventory.of(List.of(), List.of())
        : host.narrow(DeviceFilter.only(names)).inventory();
  }

  private void remove(Present first, Present second, List<InventoryChange> changes) {
    Inventory none = Inventory.of(List.of(), second.problems);
    for (Object key : List.copyOf(known.keySet())) {
      if (second.devices.containsKey(key)) {
        continue;
      }
      // Whether it has gone or not, there is nothing to follow up.
      watched(key).settle();
      String name = watched(key).name();
      if (first.devices.containsKey(key)
          && second.devices.values().stream().noneMatch(dir -> dir.name().equals(name))) {
        raced = true;
      } else if (changes.addAll(InventoryChange.between(watched(key).asInventory(), none))) {
        known.remove(key);
      }
    }
  }

  private void update(
      Present listing,
      Map<Object, DeviceDir> due,
      Inventory fresh,
      Map<Object, Pulse> pulses,
      List<InventoryChange> changes) {
    Map<String, RdmaDevice> byName = Maps.uniqueIndex(fresh.devices(), RdmaDevice::name);
    ImmutableListMultimap<Optional<String>, Problem> problems =
        Multimaps.index(fresh.problems(), Problem::device);
    NetdevTies.Reader netdevs = new NetdevTies.Reader(listing.look);
    Map<Object, DeviceDir> uncounted = new HashMap<>();
    for (var entry : Maps.filterKeys(listing.devices, due::containsKey).entrySet()) {
      Object key = entry.getKey();
      DeviceDir dir = entry.getValue();
      RdmaDevice now = byName.get(dir.name());
      WatchedDevice device = known.get(key);
      if (now == null || !dir.dir().isCurrent()) {
        if (device != null) {
          changes.addAll(device.rename(dir.name()));
        }
        if (now == null && host.filter().selectsByLink() && dir.dir().isCurrent()) {
          unwanted.add(key);
        } else {
          raced = true;
        }
        continue;
      }
      List<Problem> own = new ArrayList<>(problems.get(Optional.of(dir.name())));
      own.addAll(problems.get(Optional.<String>empty()));
      if (device == null) {
        device = new WatchedDevice(now, own);
        known.put(key, device);
        changes.addAll(
            InventoryChange.between(Inventory.of(List.of(), List.of()), device.asInventory()));
      } else {
        changes.addAll(device.update(now, own, pulses.get(key)));
      }
      if (device.attach(netdevs)) {
        uncounted.put(key, dir);
      }
    }
    pulses(listing, uncounted, uncounted).forEach((key, pulse) -> watched(key).countFrom(pulse));
  }

  private WatchedDevice watched(Object key) {
    return requireNonNull(known.get(key));
  }

  /** Returns whether a follow-up is wanted. */
  boolean isUnsettled() {
    return !behind && (raced || known.values().stream().anyMatch(WatchedDevice::isUnsettled));
  }

  List<RdmaDevice> devices() {
    return known.values().stream()
        .map(WatchedDevice::device)
        .sorted(Comparator.comparing(RdmaDevice::name, NaturalOrder.INSTANCE))
        .toList();
  }

  Set<Problem> problems() {
    Set<Problem> problems = new LinkedHashSet<>(hidden);
    known.values().forEach(device -> problems.addAll(device.problems()));
    return problems;
  }
}
