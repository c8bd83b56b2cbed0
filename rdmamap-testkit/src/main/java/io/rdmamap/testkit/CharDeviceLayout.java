package io.rdmamap.testkit;

import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.Driver;
import org.jspecify.annotations.Nullable;

/** Writes the character devices' classes, and their nodes in /dev/infiniband. */
final class CharDeviceLayout {
  private static final int MAJOR = 231;

  private final Node root;
  private final Node sys;
  private int verbs;
  private int mads;

  CharDeviceLayout(Node root) {
    this.root = root;
    this.sys = root.at("sys");
  }

  void addHostWide() {
    sys.dir("class/infiniband_verbs").put("abi_version", 6);
    sys.dir("class/infiniband_mad").put("abi_version", 5);
    add("misc", null, "rdma_cm", 10, 121, true).put("abi_version", 4);
  }

  void add(DeviceSpec spec, Driver driver, int ports, @Nullable Node parent) {
    // Past a fixed range, each kind of node gets a dynamic major.
    int n = verbs++;
    int major = n < 32 ? MAJOR : 511;
    int minor = n < 32 ? 192 + n : n - 32;
    add("infiniband_verbs", parent, "uverbs" + n, major, minor, spec.deviceNodes)
        .put("ibdev", spec.name)
        .put("abi_version", driver.verbsAbi);
    if (driver.transport.hasManagementDatagrams() && !spec.switchdev) {
      addMads(spec, spec.name, driver, ports, parent);
    }
  }

  void addMads(DeviceSpec spec, String device, Driver driver, int ports, @Nullable Node parent) {
    for (int port = 1; port <= ports; port++) {
      addMad(spec, parent, "umad", 0, 510).put("ibdev", device).put("port", port);
      if (driver.transport == Driver.Transport.INFINIBAND) {
        addMad(spec, parent, "issm", 64, 509).put("ibdev", device).put("port", port);
      }
      mads++;
    }
  }

  private Node addMad(
      DeviceSpec spec, @Nullable Node parent, String kind, int base, int dynamicMajor) {
    int major = mads < 64 ? MAJOR : dynamicMajor;
    int minor = mads < 64 ? base + mads : mads - 64;
    return add("infiniband_mad", parent, kind + mads, major, minor, spec.deviceNodes);
  }

  private Node add(
      String className, @Nullable Node parent, String name, int major, int minor, boolean node) {
    if (node) {
      root.dir("dev/infiniband").at(name).write(new byte[0]);
    }
    String mode = className.equals("infiniband_mad") ? "" : "\nDEVMODE=0666";
    return sys.addDevice(className, parent, name)
        .put("dev", major + ":" + minor)
        .put(
            "uevent",
            "MAJOR=" + major + "\nMINOR=" + minor + "\nDEVNAME=infiniband/" + name + mode);
  }
}
