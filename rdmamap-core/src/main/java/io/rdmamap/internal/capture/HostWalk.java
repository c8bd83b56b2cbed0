package io.rdmamap.internal.capture;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.call.Supervisor;
import io.rdmamap.internal.deadline.NoAnswerException;
import io.rdmamap.internal.device.DeviceDir;
import io.rdmamap.internal.device.Devices;
import io.rdmamap.internal.device.Eswitch;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what belongs in a capture, and copies it. It opens nothing that the filter leaves out.
 */
public final class HostWalk {
  private static final ImmutableList<String> CHAR_CLASSES =
      ImmutableList.of("infiniband_verbs", "infiniband_mad", "infiniband_cm");

  private final Copier copier;
  private final Sysfs sysfs;
  private final DeviceFilter filter;
  private final HardwareWalk hardware;
  private final NetWalk net;
  private final List<String> devices = new ArrayList<>();
  private final Set<String> portGuids = new HashSet<>();
  private final List<Problem> problems = new ArrayList<>();

  /**
   * Walks each device by itself, and then what they share.
   *
   * @param lost the problems of devices that are known not to answer
   */
  public static HostWalk of(
      Path root, DeviceFilter filter, List<Problem> lost, Supervisor supervisor) {
    Interner<String> strings = Interners.newStrongInterner();
    List<String> names =
        Sysfs.at(root).deviceNames().stream().filter(filter::includesDevice).toList();
    Map<String, Supplier<DeviceWalk.Result>> walks = new LinkedHashMap<>();
    for (String name : names) {
      walks.put(DeviceDir.pathOf(name), () -> DeviceWalk.of(root, filter, name, strings));
    }
    Function<String, DeviceWalk.Result> results = supervisor.lookUpEach(walks);
    Map<String, DeviceWalk.Result> answered = new LinkedHashMap<>();
    List<Problem> problems = new ArrayList<>(lost);
    for (String name : names) {
      try {
        answered.put(name, results.apply(DeviceDir.pathOf(name)));
      } catch (NoAnswerException e) {
        problems.add(Problem.of(e.kind(), DeviceDir.pathOf(name), "left out: " + e.getMessage()));
      }
    }
    return supervisor.lookUp(
        "capture", () -> new HostWalk(root, filter, answered, problems, strings));
  }

  private HostWalk(
      Path root,
      DeviceFilter filter,
      Map<String, DeviceWalk.Result> answered,
      List<Problem> lost,
      Interner<String> strings) {
    this.copier = new Copier(strings);
    this.problems.addAll(lost);
    this.sysfs = Sysfs.at(root);
    this.filter = filter;
    this.hardware = new HardwareWalk(copier, sysfs);
    this.net = new NetWalk(copier, hardware, sysfs);
    answered.forEach(this::device);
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
    sysfs.problems().stream()
        .filter(p -> p.kind() == Problem.Kind.TIMED_OUT && !problems.contains(p))
        .forEach(problems::add);
    for (Problem problem : problems) {
      if (problem.aspect() == Problem.Aspect.DEVICE) {
        problem.device().ifPresent(device -> leaveOut(device, problem.kind()));
      }
    }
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

  /** What makes the capture itself unfaithful. A file that failed is not one, unless it hung. */
  public List<Problem> problems() {
    return problems;
  }

  /**
   * Makes a device a link that leads nowhere. Every reader of the format takes that for a device
   * that could not be read, and shows the target.
   */
  private void leaveOut(String device, Problem.Kind why) {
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

  private void device(String name, DeviceWalk.Result own) {
    problems.addAll(own.problems());
    Dir dir = sys("class/infiniband/" + name);
    if (dir == null) {
      reportIfLeftOut(name);
      return;
    }
    devices.add(name);
    own.entries().forEach(copier::put);
    portGuids.addAll(own.portGuids());
    Dir parent = hardware.follow(dir, "device");
    hardware.sensors(parent);
    netdevsOf(parent);
    // In switchdev mode a device may serve the cables of its card's other functions.
    Dir ports = dir.probe("ports");
    if (ports != null && ports.has("2")) {
      Eswitch.peers(parent).forEach(this::netdevsOf);
    }
    own.netdevs().forEach(net::copy);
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
      // That its owner cannot be read is worth keeping, unless the filter may leave that one out.
      return charDevice.has("ibdev") && filter.equals(DeviceFilter.all());
    }
    int port = Text.index(String.valueOf(charDevice.probeText("port")));
    return devices.contains(owner) && (port < 0 || filter.includesPort(new PortId(owner, port)));
  }

  private void netdevsOf(@Nullable Dir function) {
    Dir netdevs = copier.folder(function, "net");
    for (String netdev : copier.list(netdevs)) {
      Dir folder = copier.folder(netdevs, netdev);
      if (folder != null) {
        net.attributes(folder);
        net.copy(netdev);
      }
    }
  }
}
