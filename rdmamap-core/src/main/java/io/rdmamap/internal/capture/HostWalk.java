package io.rdmamap.internal.capture;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.fs.Text;
import io.rdmamap.internal.settings.ProcView;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what belongs in a capture, and copies it. It opens nothing that the filter leaves out.
 */
public final class HostWalk {
  private static final ImmutableSet<String> COUNTER_FOLDERS =
      ImmutableSet.of("counters", "counters_ext", "hw_counters");
  private static final ImmutableList<String> CHAR_CLASSES =
      ImmutableList.of("infiniband_verbs", "infiniband_mad", "infiniband_cm");

  private final Copier copier = new Copier();
  private final Sysfs sysfs;
  private final DeviceFilter filter;
  private final HardwareWalk hardware;
  private final NetWalk net;
  private final List<String> devices = new ArrayList<>();
  private final Set<String> portGuids = new HashSet<>();
  private final List<Problem> problems = new ArrayList<>();

  public HostWalk(Path root, DeviceFilter filter) {
    this.sysfs = Sysfs.at(root);
    this.filter = filter;
    this.hardware = new HardwareWalk(copier, sysfs);
    this.net = new NetWalk(copier, hardware, sysfs);
    for (String name : sysfs.deviceNames()) {
      if (filter.includesDevice(name)) {
        device(name);
      }
    }
    net.ipoib(portGuids);
    charDevices();
    hardware.gpus();
    sys("class/infiniband");
    hardware.adaptersWithoutDevice(
        new Devices(sysfs, filter)
            .find(devices).stream().flatMap(each -> Stream.ofNullable(each.pciAddress())).toList());
    SettingsWalk settings = new SettingsWalk(copier, sysfs, ProcView.of(root, sysfs));
    settings.kernel();
    settings.network(net.names());
    settings.process(filter);
  }

  public List<Entry> entries() {
    return copier.entries();
  }

  public List<String> devices() {
    return devices;
  }

  public Collection<String> netdevs() {
    return net.names();
  }

  /** What makes the capture itself unfaithful. A file that failed is captured, and is not one. */
  public List<Problem> problems() {
    return problems;
  }

  /**
   * Makes a device a link that leads nowhere. Every reader of the format takes that for a device
   * that could not be read, and shows the target.
   */
  public void leaveOut(String device, Problem.Kind why) {
    Dir listed = sys("class/infiniband");
    if (listed != null) {
      String cause = Ascii.toLowerCase(why.name()).replace('_', ' ');
      copier.replaceWithLink(listed, device, "(left out of the capture: " + cause + ")");
    }
    devices.remove(device);
  }

  private @Nullable Dir sys(String path) {
    return copier.folder(sysfs.top(), "sys/" + path);
  }

  private void device(String name) {
    Dir dir = sys("class/infiniband/" + name);
    if (dir == null) {
      reportIfLeftOut(name);
      return;
    }
    devices.add(name);
    copier.files(dir, file -> true);
    counters(copier.folder(dir, "hw_counters"));
    net.copy(copier.file(dir, "parent"));
    Dir parent = hardware.follow(dir, "device");
    Dir ownNetdevs = copier.folder(parent, "net");
    for (String netdev : copier.list(ownNetdevs)) {
      Dir own = copier.folder(ownNetdevs, netdev);
      if (own != null) {
        net.attributes(own);
        net.copy(netdev);
      }
    }
    // Before Linux 5.2, CM statistics had a device of their own.
    Dir oldCm = dir.has(name) ? copier.folder(dir, name) : null;
    Dir oldCmListed = sys("class/infiniband_cm/" + name);
    Dir ports = copier.folder(dir, "ports");
    for (String number : copier.list(ports)) {
      if (Text.index(number) >= 0 && filter.includesPort(new PortId(name, Text.index(number)))) {
        port(copier.folder(ports, number));
        QosWalk.port(copier, sysfs.top(), dir, name, number);
        counterFolders(copier.folder(oldCm != null ? oldCm : oldCmListed, number));
      }
    }
    if (!dir.isCurrent()) {
      problems.add(
          Problem.of(
              Problem.Kind.VANISHED,
              "/sys/class/infiniband/" + name,
              "the device was removed or renamed meanwhile, so its capture is incomplete"));
    }
  }

  /**
   * A link that leads nowhere is captured as it is, but one that cannot be read leaves no trace.
   */
  private void reportIfLeftOut(String device) {
    Dir listed = sysfs.deviceClass();
    try {
      if (listed != null && listed.linkTarget(device) == null && !listed.has(device)) {
        listed.resolveDir(device);
      }
    } catch (IOException e) {
      problems.add(
          Problem.of(Failures.kindOf(e), "/sys/class/infiniband/" + device, Attribute.describe(e)));
    }
  }

  private void port(@Nullable Dir port) {
    copier.files(port, file -> true);
    for (String gid : copier.table(copier.folder(port, "gids"))) {
      String digits = gid.replace(":", "");
      if (digits.length() == 32) {
        portGuids.add(digits.substring(16));
      }
    }
    copier.table(copier.folder(port, "gid_attrs/types"));
    copier.table(copier.folder(port, "gid_attrs/ndevs")).forEach(net::copy);
    copier.table(copier.folder(port, "pkeys"));
    counterFolders(port);
  }

  private void counterFolders(@Nullable Dir holder) {
    for (String name : copier.list(holder)) {
      if (COUNTER_FOLDERS.contains(name) || name.startsWith("cm_")) {
        counters(copier.folder(holder, name));
      }
    }
  }

  private void counters(@Nullable Dir folder) {
    // Only a read of this one fills mlx5's cache for the others.
    copier.files(folder, "rx_write_requests"::equals);
    copier.attributes(folder);
  }

  private void charDevices() {
    Dir nodes = copier.folder(sysfs.top(), "dev/infiniband");
    copier.list(nodes);
    for (String className : CHAR_CLASSES) {
      Dir listed = sys("class/" + className);
      copier.files(listed, "abi_version"::equals);
      members(listed, nodes);
      // A partial copy may have them only beside their device.
      for (String device : devices) {
        Dir dir = sysfs.dir("class/infiniband/" + device);
        Dir parent = dir == null ? null : dir.probe("device");
        members(parent == null || listed != null ? null : parent.probe(className), nodes);
      }
    }
    copier.files(sys("class/misc/rdma_cm"), file -> true);
    copier.node(nodes, "rdma_cm");
  }

  private void members(@Nullable Dir holder, @Nullable Dir nodes) {
    for (String name : copier.list(holder)) {
      Dir dir = holder == null ? null : holder.probe(name);
      if (dir != null && isWanted(dir)) {
        copier.files(copier.folder(holder, name), file -> true);
        copier.node(nodes, name);
      }
    }
  }

  private boolean isWanted(Dir charDevice) {
    String owner = charDevice.probeText("ibdev");
    if (owner == null) {
      // If its owner cannot be read, that failure is worth keeping, unless it may be a left-out
      // one.
      return charDevice.has("ibdev") && filter.equals(DeviceFilter.all());
    }
    int port = Text.index(String.valueOf(charDevice.probeText("port")));
    return devices.contains(owner) && (port < 0 || filter.includesPort(new PortId(owner, port)));
  }
}
