package io.rdmamap.internal.device;

import static java.util.Objects.requireNonNull;

import io.rdmamap.device.CharDevice;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Finds the character devices of RDMA devices. It matches on {@code ibdev}, never on numbers. */
final class CharDeviceReader {
  private static final List<String> CLASSES =
      List.of("infiniband_verbs", "infiniband_mad", "infiniband_cm");
  private static final String RDMA_CM = "rdma_cm";

  private record Entry(CharDevice.Kind kind, String name, Dir dir) {}

  private final Sysfs sysfs;
  private final @Nullable Dir nodes;
  private final @Nullable CharDevice connectionManager;
  private final Map<String, Map<String, List<Entry>>> wholeHost = new HashMap<>();
  private @Nullable Boolean listable;

  CharDeviceReader(Sysfs sysfs) {
    this.sysfs = sysfs;
    this.nodes = sysfs.top().dir("dev/infiniband");
    Dir misc = sysfs.dir("class/misc/" + RDMA_CM);
    this.connectionManager =
        misc != null || isPresent(RDMA_CM)
            ? describe(CharDevice.Kind.RDMA_CM, RDMA_CM, misc, OptionalInt.empty())
            : null;
  }

  List<CharDevice> read(DeviceDir device, DeviceFilter filter) {
    List<Entry> entries = entriesOf(device);
    List<CharDevice> found = new ArrayList<>();
    for (CharDevice.Kind kind : CharDevice.Kind.values()) {
      for (Entry entry : entries) {
        if (entry.kind == kind) {
          boolean perPort = kind == CharDevice.Kind.UMAD || kind == CharDevice.Kind.ISSM;
          OptionalInt port = perPort ? Values.number(entry.dir, "port") : OptionalInt.empty();
          if (port.isEmpty() || filter.includesPort(new PortId(device.name(), port.getAsInt()))) {
            found.add(describe(kind, entry.name, entry.dir, port));
          }
        }
      }
    }
    if (connectionManager != null) {
      found.add(connectionManager);
    }
    return found;
  }

  private List<Entry> entriesOf(DeviceDir device) {
    // They sit beside the device, which spares a search of every other device's.
    Dir parent = device.hardware().parent();
    List<Entry> entries = new ArrayList<>();
    List<String> notBeside = new ArrayList<>();
    for (String className : CLASSES) {
      List<Entry> beside = byOwner(parent, className).get(device.name());
      if (beside == null) {
        notBeside.add(className);
      } else {
        entries.addAll(beside);
      }
    }
    // A partial copy can have one class beside the device, and another only under /sys/class.
    if (entries.isEmpty() || !device.dir().isKernfs()) {
      for (String className : notBeside) {
        if (!wholeHost.containsKey(className)) {
          wholeHost.put(className, byOwner(sysfs.dir("class"), className));
        }
        entries.addAll(
            requireNonNull(wholeHost.get(className)).getOrDefault(device.name(), List.of()));
      }
    }
    return entries;
  }

  private static Map<String, List<Entry>> byOwner(@Nullable Dir holder, String className) {
    Map<String, List<Entry>> found = new HashMap<>();
    Dir members = holder == null ? null : holder.child(className);
    if (members == null) {
      return found;
    }
    for (String name : members.list()) {
      CharDevice.Kind kind = kindOf(name);
      Dir dir = kind == null ? null : members.child(name);
      String owner = dir == null ? null : dir.text("ibdev");
      if (kind != null && dir != null && owner != null) {
        found.putIfAbsent(owner, new ArrayList<>());
        requireNonNull(found.get(owner)).add(new Entry(kind, name, dir));
      }
    }
    return found;
  }

  private static CharDevice.@Nullable Kind kindOf(String name) {
    for (CharDevice.Kind kind : CharDevice.Kind.values()) {
      String prefix = kind.name().toLowerCase(Locale.ROOT);
      if (name.startsWith(prefix) && Text.index(name.substring(prefix.length())) >= 0) {
        return kind;
      }
    }
    return null;
  }

  private CharDevice describe(
      CharDevice.Kind kind, String name, @Nullable Dir dir, OptionalInt port) {
    boolean present = isPresent(name);
    int[] numbers = dir == null ? null : dir.parse("dev", Parser.MAJOR_MINOR);
    OptionalInt major = numbers == null ? OptionalInt.empty() : OptionalInt.of(numbers[0]);
    OptionalInt minor = numbers == null ? OptionalInt.empty() : OptionalInt.of(numbers[1]);
    return new CharDevice(kind, name, port, major, minor, present, !present && canListNodes());
  }

  private boolean canListNodes() {
    if (nodes == null) {
      return false;
    } else if (listable == null) {
      try {
        nodes.listOrThrow();
        listable = true;
      } catch (IOException e) {
        listable = false;
      }
    }
    return listable;
  }

  private boolean isPresent(String name) {
    return nodes != null && nodes.has(name);
  }
}
