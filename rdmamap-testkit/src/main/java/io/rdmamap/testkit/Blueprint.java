package io.rdmamap.testkit;

import io.rdmamap.internal.capture.CaptureFile;
import io.rdmamap.testkit.internal.sysfs.NetLayout;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a builder has been told. Building does not change it, so it can be built again. */
final class Blueprint {
  record Switch(String name, PciSpec pci) {}

  record Nic(String netdev, String driver) {}

  record Upper(NetLayout.Kind kind, String name, List<String> lowers) {}

  final List<Switch> switches = new ArrayList<>();
  final List<PciSpec> gpus = new ArrayList<>();
  final List<Nic> nics = new ArrayList<>();
  final List<DeviceSpec> devices = new ArrayList<>();
  final List<Upper> uppers = new ArrayList<>();
  final Map<String, List<InetAddress>> addresses = new LinkedHashMap<>();

  /** Raw changes, applied in order once the host stands. */
  final List<Consumer<FakeHost>> overrides = new ArrayList<>();

  /** The netdevs whose addresses are still a preset's, and so follow the host's number. */
  final Set<String> presetAddresses = new HashSet<>();

  /** Zero unless the host is one of a fleet. */
  int number;

  @Nullable HostPreset preset;
  @Nullable CaptureFile capture;
  boolean containerView;
  boolean exclusiveNamespaces;

  boolean hasHardware() {
    return !(switches.isEmpty()
        && gpus.isEmpty()
        && nics.isEmpty()
        && devices.isEmpty()
        && uppers.isEmpty());
  }
}
