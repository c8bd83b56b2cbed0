package io.rdmamap.testkit;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import io.rdmamap.internal.name.NaturalOrder;
import io.rdmamap.testkit.internal.PluginContext.TrafficListener;
import io.rdmamap.testkit.internal.fs.DiskCopy;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.fs.Tree;
import io.rdmamap.testkit.internal.sysfs.GpuSlots;
import io.rdmamap.testkit.internal.time.FakeClock;
import io.rdmamap.testkit.internal.time.FakeScheduler;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The state that a host's handles share. The tree's monitor guards all of it. */
final class Machine {
  final AccessLog log = new AccessLog();
  final Tree tree = new Tree(log::add);
  final Node root = tree.root();
  final FakeClock clock = new FakeClock(tree);
  final FakeScheduler scheduler = new FakeScheduler(tree, clock);
  final FakePushes pushes = new FakePushes();
  final ListMultimap<String, InetAddress> addresses = ArrayListMultimap.create();
  final List<TrafficListener> trafficListeners = new ArrayList<>();
  final GpuSlots gpuSlots = new GpuSlots(root);
  private final List<DiskCopy> mirrors = new ArrayList<>();

  /** The ports that were given a {@link HostFault}. */
  final Set<FakePort> faulted = new HashSet<>();

  /** Unplugged ones too. */
  final List<FakeDevice> devices = new ArrayList<>();

  /** Makes a handle for each device in the tree, however the tree was written. */
  void discoverDevices() {
    for (Node entry : classDir("infiniband").children()) {
      if (entry.isDirectory()) {
        devices.add(new FakeDevice(this, entry.name(), entry.real()));
      }
    }
    clock.onAdvance(step -> pluggedDevices().forEach(d -> d.ports().forEach(p -> p.accrue(step))));
  }

  ImmutableList<FakeDevice> pluggedDevices() {
    return get(
        () ->
            devices.stream()
                .filter(FakeDevice::isPlugged)
                .sorted(Comparator.comparing(FakeDevice::name, NaturalOrder.INSTANCE))
                .collect(toImmutableList()));
  }

  Node classDir(String name) {
    return root.at("sys/class/" + name);
  }

  /**
   * Makes a change of several files that readers see as one. Readers that it frees from a hang get
   * to finish, so that what the caller sees next does not depend on who runs first.
   */
  void run(Runnable change) {
    boolean whole = !Thread.holdsLock(tree);
    List<Thread> freed = List.of();
    synchronized (tree) {
      change.run();
      if (whole) {
        mirrors.forEach(mirror -> mirror.update(root));
        freed = tree.freed();
      }
    }
    tree.awaitRest(freed);
  }

  void mirror(DiskCopy copy) {
    synchronized (tree) {
      copy.update(root);
      mirrors.add(copy);
      clock.onAdvance(step -> copy.update(root));
    }
  }

  <T> T get(Supplier<T> query) {
    synchronized (tree) {
      return query.get();
    }
  }
}
