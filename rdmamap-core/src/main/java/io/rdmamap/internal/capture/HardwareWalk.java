package io.rdmamap.internal.capture;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.device.PciReader;
import io.rdmamap.internal.device.PciTree;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.settings.AccessControl;
import io.rdmamap.internal.settings.PciSettingsReader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Copies PCI functions and sub-functions, with the bridges above them and their SR-IOV kin. */
final class HardwareWalk {
  /** Only these: config, vpd and rom wake the device, and hold serial numbers. */
  private static final ImmutableSet<String> FILES =
      ImmutableSet.of(
          "vendor",
          "device",
          "class",
          "revision",
          "subsystem_vendor",
          "subsystem_device",
          "numa_node",
          "local_cpulist",
          "current_link_speed",
          "current_link_width",
          "max_link_speed",
          "max_link_width",
          "sriov_numvfs",
          "sriov_totalvfs",
          "sfnum",
          "aer_dev_correctable",
          "aer_dev_nonfatal",
          "aer_dev_fatal",
          "uevent");

  private static final Pattern SENSOR_FILES =
      Pattern.compile("temp\\d+_(input|label|max|crit|emergency)");

  private final Copier copier;
  private final Sysfs sysfs;
  private final Set<String> done = new HashSet<>();

  HardwareWalk(Copier copier, Sysfs sysfs) {
    this.copier = copier;
    this.sysfs = sysfs;
  }

  void gpus() {
    for (PciFunction gpu : new PciReader(sysfs).gpus()) {
      Dir listed = onBus("pci", gpu.address().toString());
      if (listed == null && gpu.hostBridge().isPresent()) {
        StringBuilder path = new StringBuilder("devices/" + gpu.hostBridge().get());
        gpu.bridges().forEach(bridge -> path.append('/').append(bridge));
        listed = sysfs.dir(path + "/" + gpu.address());
      }
      copy(listed);
    }
    // What could not be read may be a GPU, so the replay must fail there too.
    for (Problem problem : List.copyOf(sysfs.problems())) {
      if (problem.aspect() == Problem.Aspect.PCI) {
        for (String name : copier.list(copier.folder(sysfs.top(), "sys/bus/pci/devices"))) {
          if (problem.path().contains(name)) {
            copy(onBus("pci", name));
          }
        }
      }
    }
  }

  void adaptersWithoutDevice(List<PciAddress> working) {
    PciTree tree = new PciTree(sysfs);
    PciSettingsReader.withoutDevice(sysfs, working).forEach(at -> copy(tree.find(at, null)));
  }

  /** Copies what a link such as {@code device} leads to, and returns it. */
  @Nullable Dir follow(Dir holder, String link) {
    Dir device = copier.folder(holder, link);
    String name = holder.linkName(link);
    // In a partial copy the link may dangle, while the bus still lists the function.
    copy(device != null || name == null ? device : onBus("pci", name));
    return device;
  }

  /** Copies an adapter's temperatures. A GPU's are left alone, since reading them wakes it. */
  void sensors(@Nullable Dir adapter) {
    Dir chips = copier.folder(adapter, "hwmon");
    for (String chip : copier.list(chips)) {
      copier.files(copier.folder(chips, chip), SENSOR_FILES.asMatchPredicate());
    }
  }

  private void copy(@Nullable Dir device) {
    if (device == null || !done.add(copier.pathOf(device))) {
      return;
    }
    copier.files(device, FILES::contains);
    for (String name : copier.list(device)) {
      if (name.equals("driver") || name.equals("subsystem")) {
        copier.folder(device, name);
      } else if (name.equals("iommu_group")) {
        copier.files(copier.folder(device, name), "type"::equals);
      } else if (name.equals("physfn") || name.startsWith("virtfn")) {
        follow(device, name);
      }
    }
    onBus(isPci(device) ? "pci" : "auxiliary", device.name());
    for (Dir above = device.parent(); !above.isTop(); above = above.parent()) {
      if (isPci(above)) {
        bridge(above);
      }
    }
  }

  private void bridge(Dir dir) {
    copy(dir);
    if (copier.list(dir).contains(AccessControl.FILE)) {
      Copier.Reader control = name -> AccessControl.standIn(AccessControl.read(dir));
      copier.text(copier.pathOf(dir), AccessControl.FILE, control);
    }
  }

  private @Nullable Dir onBus(String bus, String name) {
    return copier.folder(sysfs.top(), "sys/bus/" + bus + "/devices/" + name);
  }

  private static boolean isPci(Dir dir) {
    return PciAddress.tryParse(dir.name()).isPresent();
  }
}
