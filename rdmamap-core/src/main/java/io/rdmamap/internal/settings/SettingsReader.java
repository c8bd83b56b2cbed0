package io.rdmamap.internal.settings;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Sysfs;
import io.rdmamap.internal.live.BootId;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import io.rdmamap.settings.PciSettings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a host's settings. */
public final class SettingsReader {
  /** The folders under {@code /sys} by which NCCL knows that peer memory is there. */
  public static final ImmutableList<String> PEER_MEMORY =
      ImmutableList.of(
          "module/nvidia_peermem",
          "kernel/mm/memory_peers/nv_mem",
          "kernel/mm/memory_peers/nv_mem_nc");

  /** Firmware's vendor and product. EC2 names its bare metal "metal". */
  private static final Pattern VIRTUAL_PRODUCT =
      Pattern.compile(
          "QEMU|KVM|VMware|Xen|OpenStack|KubeVirt|Cloud Hypervisor|Virtual Machine|VirtualBox"
              + "|Google Compute Engine|Amazon EC2 (?!.*metal)");

  /** QEMU's and VMware's bridges. */
  private static final ImmutableSet<Integer> VIRTUAL_VENDORS = ImmutableSet.of(0x1b36, 0x15ad);

  private SettingsReader() {}

  /** Reads the settings round the devices of an inventory that a filter keeps. */
  public static HostSettings read(Sysfs sysfs, DeviceFilter filter, Inventory inventory) {
    Path root = sysfs.root();
    ProcView view = ProcView.of(root, sysfs);
    Collection<PciSettings> pci =
        PciSettingsReader.read(
            sysfs,
            inventory.devices().stream().filter(d -> filter.includesDevice(d.name())).toList());
    List<RdmaPort> ports =
        inventory.ports().stream().filter(port -> filter.includesPort(port.id())).toList();
    return new HostSettings(
        ImmutableList.copyOf(NetdevReader.read(sysfs, view, ports)),
        ImmutableList.copyOf(pci),
        Optional.ofNullable(ProcessReader.read(view, filter)),
        Optional.ofNullable(namespaceMode(sysfs)),
        Optional.ofNullable(peerMemory(sysfs)),
        Optional.ofNullable(virtualMachine(sysfs, view, pci)),
        BootId.in(view.sysfs()).or(() -> BootId.ofMount(root)),
        showsDev(sysfs),
        Sets.union(lost(inventory, filter), Sets.union(sysfs.problems(), view.sysfs().problems()))
            .stream()
            .map(SettingsReader::asSetting)
            .collect(toImmutableList()));
  }

  /** A port that is hung or hidden names no netdev, so that netdev's settings are missing. */
  private static Set<Problem> lost(Inventory inventory, DeviceFilter filter) {
    return inventory.problems().stream()
        .filter(problem -> problem.device().filter(filter::includesDevice).isPresent())
        .filter(problem -> problem.affects(problem.device().orElseThrow(), Problem.Aspect.PORTS))
        .collect(toImmutableSet());
  }

  private static Problem asSetting(Problem problem) {
    return problem.aspect() != Problem.Aspect.OTHER
        ? problem
        : Problem.of(problem.kind(), problem.path(), problem.message())
            .withAspect(Problem.Aspect.SETTINGS);
  }

  static boolean showsDev(Sysfs sysfs) {
    return sysfs.top().child("dev") != null;
  }

  static @Nullable NamespaceMode namespaceMode(Sysfs sysfs) {
    Dir parameters = sysfs.dir("module/ib_core/parameters");
    return parameters == null
        ? null
        : parameters.parse(
            "netns_mode",
            text -> {
              checkArgument(text.matches("[YN]"), "expected Y or N, not \"%s\"", text);
              return text.equals("Y") ? NamespaceMode.SHARED : NamespaceMode.EXCLUSIVE;
            });
  }

  private static @Nullable Boolean peerMemory(Sysfs sysfs) {
    if (PEER_MEMORY.stream().anyMatch(path -> sysfs.dir(path) != null)) {
      return true;
    }
    return sysfs.dir("module/nvidia") != null ? Boolean.FALSE : null;
  }

  /** The processor's flags have the last word, as no list of hypervisors' names is complete. */
  private static @Nullable Boolean virtualMachine(
      Sysfs sysfs, ProcView view, Collection<PciSettings> pci) {
    Dir firmware = sysfs.dir("class/dmi/id");
    String vendor = firmware == null ? null : firmware.text("sys_vendor");
    String product = firmware == null ? "" : vendor + " " + firmware.text("product_name");
    if (VIRTUAL_PRODUCT.matcher(product).find()
        || pci.stream()
            .filter(each -> each.kind() == PciSettings.Kind.BRIDGE)
            .anyMatch(each -> VIRTUAL_VENDORS.contains(each.function().vendorId().orElse(0)))) {
      return true;
    }
    Boolean flagged =
        ProcFile.CPUINFO.parse(
            view.sysfs().top().child("proc"),
            flags -> flags.stream().anyMatch(line -> line.contains(" hypervisor")));
    return (flagged == null && vendor != null) ? Boolean.FALSE : flagged;
  }
}
