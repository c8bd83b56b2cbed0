package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import io.rdmamap.testkit.internal.fs.Failure;
import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.fs.Subtree;
import io.rdmamap.testkit.internal.sysfs.CounterFiles;
import io.rdmamap.testkit.internal.sysfs.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Changes one device of a {@link FakeHost}. The handle follows the device through renames and
 * replugs. It is thread-safe, and each call is one atomic change for readers.
 */
public final class FakeDevice {
  /** What a port has that the kernel serves from its own memory, without the driver. */
  private static final Set<String> CACHED = Set.of("gids", "gid_attrs", "link_layer", "has_smi");

  private final Machine machine;
  private final String driver;
  private final ImmutableList<FakePort> ports;
  private final Map<Node, Subtree> removed = new LinkedHashMap<>();
  private final List<Runnable> missed = new ArrayList<>();
  private String name;
  private Node dir;

  FakeDevice(Machine machine, String name, Node dir) {
    this.machine = machine;
    this.name = name;
    this.dir = dir;
    this.driver = FakeNetdev.driverOf(dir).orElse("");
    this.ports =
        dir.at("ports").children().stream()
            .flatMap(port -> Stream.ofNullable(Ints.tryParse(port.name())))
            .sorted()
            .map(number -> new FakePort(machine, this, number))
            .collect(toImmutableList());
  }

  public String name() {
    return machine.get(() -> name);
  }

  /** The ports, in order. */
  public ImmutableList<FakePort> ports() {
    return ports;
  }

  /** Returns a port by its number, which starts at 1. */
  public FakePort port(int number) {
    for (FakePort port : ports) {
      if (port.number() == number) {
        return port;
      }
    }
    throw new IllegalArgumentException(name() + " has no port " + number + "; it has " + ports);
  }

  /** Changes the firmware version to any text. */
  public FakeDevice firmwareVersion(String version) {
    return change(() -> dir().put("fw_ver", version));
  }

  /** Retrains the PCIe link of the device's card. Less than its best is a degraded link. */
  public FakeDevice pciLink(int generation, int lanes) {
    return change(
        () -> {
          Node function = dir().at("device");
          checkState(function.at("current_link_width").exists(), "%s has no PCIe link", name);
          new FakeSettings(machine).pciLink(function.real().name(), generation, lanes);
        });
  }

  /** As {@link FakePort#counter}, for the device's own {@code hw_counters}. */
  public long counter(String counter) {
    return machine.get(() -> counters().get(counter));
  }

  /** As {@link FakePort#setCounter}, for the device's own {@code hw_counters}. */
  public FakeDevice setCounter(String counter, long value) {
    return change(() -> counters().set(counter, value));
  }

  /** As {@link FakePort#advanceCounter}, for the device's own {@code hw_counters}. */
  public FakeDevice advanceCounter(String counter, long amount) {
    return change(() -> counters().advance(counter, amount));
  }

  /** Zeroes every counter of the device and its ports. */
  public FakeDevice resetCounters() {
    return change(
        () -> {
          counters().reset();
          ports.forEach(FakePort::resetCounters);
        });
  }

  /**
   * Makes the firmware stop answering, until {@link #release}. A read of a state, rate, LID, P_Key
   * or counter blocks, and so does netlink's request for ports, counters or queue pairs. GUIDs,
   * GIDs and folders still answer, as they do in the kernel.
   */
  public FakeDevice hang() {
    return change(
        () -> {
          dir().at("hw_counters").setHung(true);
          dir().at("ports").setHung(true);
          dir().at("ports").children().stream()
              .flatMap(port -> port.children().stream())
              .filter(entry -> CACHED.contains(entry.name()) || entry.name().startsWith("cm_"))
              .forEach(entry -> entry.setHung(false));
        });
  }

  /** Ends every hang of the device's files, as {@link FakeHost#release} does. */
  public FakeDevice release() {
    return change(() -> dir().setHung(false));
  }

  /** Renames the device. Its identity and its open files carry over, as in the kernel. */
  public FakeDevice rename(String newName) {
    return change(
        () -> {
          Node old = dir();
          Node link = classLink();
          if (Names.device(newName).equals(name)) {
            return;
          }
          checkArgument(!link.parent().at(newName).exists(), "a device is named %s", newName);
          charDevices().forEach(entry -> entry.put("ibdev", newName));
          boolean linked = link.isLink();
          dir = old.parent().at(newName);
          old.moveTo(dir);
          dir.update("uevent", "NAME=" + newName);
          if (linked) {
            link.delete();
            link.parent().link(newName, dir);
          }
          renameOldCmDirectory(newName);
          name = newName;
          machine.pushes.device(name);
        });
  }

  private void renameOldCmDirectory(String newName) {
    Node link = machine.classDir("infiniband_cm").at(name);
    if (dir.at(name).isDirectory() && !dir.at(newName).exists()) {
      dir.at(name).moveTo(dir.at(newName));
      if (link.isLink()) {
        link.delete();
        link.parent().link(newName, dir.at(newName));
      }
    }
  }

  /**
   * Removes the device with its character devices and IPoIB netdevs, as unloading its driver does.
   * Its open files fail from now on, even after a replug. The PCI function and Ethernet netdevs
   * stay.
   */
  public FakeDevice unplug() {
    return change(
        () -> {
          List<Node> entries = new ArrayList<>(charDevices());
          Node netdevs = dir().at("device/net");
          for (Node entry : entries) {
            remove(machine.root.at("dev/infiniband").at(entry.name()));
          }
          for (Node netdev : netdevs.children()) {
            if (netdev.text("addr_len").equals("20")) {
              entries.add(machine.classDir("net").at(netdev.name()));
            }
          }
          remove(machine.classDir("infiniband_cm").at(name));
          entries.add(classLink());
          for (Node entry : entries) {
            if (entry.exists()) {
              remove(entry.real());
              remove(entry);
            }
          }
          machine.pushes.device(name);
        });
  }

  private void remove(Node node) {
    if (node.isLink() || node.exists()) {
      removed.put(node, new Subtree(node));
      node.delete();
    }
  }

  /**
   * Brings the device back as a new one of the same name, with its counters at zero. A device that
   * is plugged in is unplugged first.
   */
  public FakeDevice replug() {
    return change(
        () -> {
          if (isPlugged()) {
            unplug();
          }
          checkState(!classLink().exists(), "another device has taken the name %s", name);
          removed.forEach((node, subtree) -> subtree.restore(node));
          removed.clear();
          resetCounters();
          missed.forEach(Runnable::run);
          missed.clear();
          machine.pushes.device(name);
        });
  }

  /** Whether readers can see the device now. */
  public boolean isPlugged() {
    return machine.get(removed::isEmpty);
  }

  @Override
  public String toString() {
    return name();
  }

  Node dir() {
    checkState(isPlugged(), "%s is unplugged", name);
    return dir;
  }

  String driver() {
    return driver;
  }

  /** Runs a change now, or when the device is back. */
  void whenPlugged(Runnable change) {
    if (isPlugged()) {
      change.run();
    } else {
      missed.add(change);
    }
  }

  /** Leaves what the kernel shows in a network namespace other than the device's own. */
  void hideCounters() {
    counters().groups().forEach(group -> group.fail(Failure.HIDDEN));
    ports.forEach(port -> port.counters().groups().forEach(group -> group.fail(Failure.HIDDEN)));
  }

  private CounterFiles counters() {
    return new CounterFiles(name, dir(), dir(), driver);
  }

  private Node classLink() {
    return machine.classDir("infiniband").at(name);
  }

  private List<Node> charDevices() {
    return Stream.of("infiniband_verbs", "infiniband_mad", "infiniband_cm")
        .flatMap(className -> machine.classDir(className).children().stream())
        .filter(entry -> entry.isDirectory() && entry.text("ibdev").equals(name))
        .toList();
  }

  private FakeDevice change(Runnable change) {
    machine.run(change);
    return this;
  }
}
