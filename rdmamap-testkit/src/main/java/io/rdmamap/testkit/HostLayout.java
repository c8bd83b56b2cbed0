package io.rdmamap.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.testkit.internal.fs.Node;
import io.rdmamap.testkit.internal.sysfs.Identity;
import io.rdmamap.testkit.internal.sysfs.NetLayout;
import io.rdmamap.testkit.internal.sysfs.PciModel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a blueprint into an empty tree, in the order in which the parts depend on each other. */
final class HostLayout {
  final Identity identity;
  final Node sys;
  final PciLayout pci;
  final NetLayout net;
  final CharDeviceLayout charDevices;
  final Map<String, DeviceLayout> devices = new LinkedHashMap<>();
  private int lastLid = 1;

  HostLayout(Node root, Blueprint blueprint, Identity identity) {
    this.identity = identity;
    root.dir("dev");
    sys = root.dir("sys");
    pci = new PciLayout(sys, chosenAddresses(blueprint));
    net = new NetLayout(sys, chosenNetdevs(blueprint), identity);
    charDevices = new CharDeviceLayout(root);
  }

  /** Returns the netdevs that the devices' ports stand on, which get an address by default. */
  Set<String> write(Blueprint blueprint) {
    blueprint.switches.forEach(s -> pci.addSwitch(s.name(), s.pci()));
    for (int i = 0; i < blueprint.gpus.size(); i++) {
      pci.add("GPU " + i, blueprint.gpus.get(i), PciModel.GPU);
    }
    for (Blueprint.Nic nic : blueprint.nics) {
      Node function = pci.add(nic.netdev(), new PciSpec(), PciModel.of(nic.driver())).dir();
      net.addEthernet(nic.netdev(), function, 1, 10_000);
    }
    for (DeviceSpec spec : blueprint.devices) {
      checkArgument(!devices.containsKey(spec.name), "two devices are named %s", spec.name);
      devices.put(spec.name, new DeviceLayout(this, spec, devices.size()));
    }
    devices.values().forEach(DeviceLayout::writeHardware);
    // A software device may stand on any netdev; one that nothing else declares is made for it.
    Set<String> upperNames = new HashSet<>();
    blueprint.uppers.forEach(upper -> upperNames.add(upper.name()));
    devices.values().forEach(device -> device.writeMissingNetdev(upperNames));
    blueprint.uppers.forEach(upper -> net.addUpper(upper.kind(), upper.name(), upper.lowers()));

    Set<String> portNetdevs = new LinkedHashSet<>();
    devices.values().forEach(device -> portNetdevs.addAll(device.writeDevice()));
    if (!devices.isEmpty()) {
      charDevices.addHostWide();
      sys.dir("module/ib_core/parameters")
          .put("netns_mode", blueprint.exclusiveNamespaces ? "N" : "Y");
    }
    return portNetdevs;
  }

  int nextLid() {
    return identity.lid(++lastLid);
  }

  private static List<String> chosenAddresses(Blueprint blueprint) {
    List<PciSpec> specs = new ArrayList<>(blueprint.gpus);
    blueprint.switches.forEach(s -> specs.add(s.pci()));
    blueprint.devices.forEach(device -> specs.add(device.pci));
    return specs.stream().flatMap(spec -> Stream.ofNullable(spec.address)).toList();
  }

  private static Set<String> chosenNetdevs(Blueprint blueprint) {
    Set<String> names = new HashSet<>();
    blueprint.nics.forEach(nic -> names.add(nic.netdev()));
    blueprint.uppers.forEach(upper -> names.add(upper.name()));
    for (DeviceSpec device : blueprint.devices) {
      names.addAll(Objects.requireNonNullElse(device.netdevs, List.of()));
      if (device.bond != null) {
        names.add(device.bond);
      }
    }
    return names;
  }
}
