package io.rdmamap.testkit.netlink;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.testkit.FakeDevice;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the simulated kernel tracks for one registration of a device. */
final class DeviceState {
  /** What the kernel says that a port is attached to. */
  record Attachment(String netdev, OptionalInt index) {}

  final FakeDevice device;
  final int index;
  // By the kernel's ID, which a value that a test gave may lack.
  final NavigableMap<Long, Connection> connections = new TreeMap<>();
  final NavigableMap<Long, QueuePair> queuePairs = new TreeMap<>();
  final NavigableMap<Long, CompletionQueue> completionQueues = new TreeMap<>();
  final NavigableMap<Long, MemoryRegion> memoryRegions = new TreeMap<>();

  /** By port: counters that sysfs does not have. */
  final Table<Integer, String, Long> extraCounters = TreeBasedTable.create();

  /** The error number that a list, such as {@code qp}, fails with. */
  final Map<String, Integer> failures = new HashMap<>();

  // What a capture recorded, in place of what a simulation works out.
  final Map<Integer, Attachment> attachments = new HashMap<>();
  final Map<String, Long> counts = new LinkedHashMap<>();

  /** Ports that answered by netlink while the capture's sysfs could not list them. */
  final NavigableSet<Integer> unlistedPorts = new TreeSet<>();

  /** The identity of the device's folder, which changes when it is plugged in again. */
  @Nullable Object folderKey;

  private long nextId;
  private int nextQpNumber = 17;

  DeviceState(FakeDevice device, int index) {
    this.device = device;
    this.index = index;
  }

  /** The numbers of the ports that netlink knows. */
  NavigableSet<Integer> ports() {
    NavigableSet<Integer> numbers = new TreeSet<>(unlistedPorts);
    device.ports().forEach(port -> numbers.add(port.number()));
    return numbers;
  }

  void checkPort(int number) {
    if (!unlistedPorts.contains(number)) {
      device.port(number);
    }
  }

  long put(Connection connection) {
    connection.port().ifPresent(this::checkPort);
    return put(connections, connection.id(), connection);
  }

  void put(QueuePair pair) {
    pair.port().ifPresent(this::checkPort);
    checkArgument(pair.number() >>> 24 == 0, "a QP number has 24 bits: %s", pair.number());
    queuePairs.put(key(pair), pair);
  }

  long put(CompletionQueue queue) {
    checkArgument(queue.depth() > 0, "a depth is positive, not %s", queue.depth());
    return put(completionQueues, queue.id(), queue);
  }

  void put(MemoryRegion region) {
    put(memoryRegions, region.id(), region);
  }

  private <T> long put(Map<Long, T> table, OptionalLong given, T resource) {
    while (given.isEmpty() && table.containsKey(nextId)) {
      nextId++;
    }
    long id = given.orElseGet(() -> nextId++);
    table.put(id, resource);
    return id;
  }

  static long key(QueuePair pair) {
    return pair.number() > 1 ? pair.number() : (long) pair.port().orElse(0) << 24 | pair.number();
  }

  int newQpNumber() {
    while (queuePairs.containsKey((long) nextQpNumber)) {
      nextQpNumber++;
    }
    return nextQpNumber++;
  }

  void removeAllOf(int pid) {
    OptionalInt process = OptionalInt.of(pid);
    connections.values().removeIf(each -> each.owner().pid().equals(process));
    queuePairs.values().removeIf(each -> each.owner().pid().equals(process));
    completionQueues.values().removeIf(each -> each.owner().pid().equals(process));
    memoryRegions.values().removeIf(each -> each.owner().pid().equals(process));
  }
}
