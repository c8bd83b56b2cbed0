package io.rdmamap.health;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.health.Words;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import io.rdmamap.settings.PciSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The rules on devices that hang, go away or never came. */
final class DeviceRules {
  static final String HUNG = "device-hung";
  private static final String LOST = "device-lost";
  private static final String MISSING = "adapter-missing";

  private static final String LOST_ADVICE =
      "look for a firmware reset, a PCIe error or a driver reload in the kernel log";

  private static final int NETWORK_CLASS = 0x02;
  private static final int INFINIBAND_CLASS = 0x0207;
  private static final int FABRIC_CLASS = 0x0208;

  private DeviceRules() {}

  static List<HealthRule> all() {
    return List.of(
        Rule.of(HUNG, DeviceRules::deviceHung),
        Rule.of(LOST, DeviceRules::deviceLost),
        Rule.onSettings(MISSING, DeviceRules::adapterMissing));
  }

  /** Every device answered within the host's deadline. Without a deadline, a look waits instead. */
  private static List<Finding> deviceHung(Inspection inspection) {
    Map<String, Problem> now = hung(inspection.evidence());
    Map<String, Problem> before =
        inspection.evidence().earlier().map(DeviceRules::hung).orElse(Map.of());
    List<Finding> findings = new ArrayList<>();
    now.forEach(
        (device, problem) ->
            findings.add(silent(device, Severity.FAILED, "does not answer", problem)));
    before.forEach(
        (device, problem) -> {
          if (!now.containsKey(device)) {
            findings.add(silent(device, Severity.DEGRADED, "was silent at first", problem));
          }
        });
    return findings;
  }

  private static Finding silent(String device, Severity severity, String what, Problem problem) {
    return Finding.builder(HUNG, severity, "the device " + what + ": " + problem.message())
        .device(device)
        .value("timed out")
        .advice(
            "look for firmware command timeouts in the kernel log; the adapter may need a reset")
        .build();
  }

  /** Returns the first problem of each device that missed the deadline. */
  static Map<String, Problem> hung(Evidence evidence) {
    Map<String, Problem> hung = new LinkedHashMap<>();
    for (Problem problem : evidence.problems()) {
      if (problem.isHang()) {
        problem.device().ifPresent(device -> hung.putIfAbsent(device, problem));
      }
    }
    return hung;
  }

  /**
   * No device that was in use has gone, or has been registered afresh, since the earlier moment.
   */
  private static List<Finding> deviceLost(Inspection inspection) {
    Optional<Evidence> earlier = inspection.evidence().earlier();
    if (earlier.isEmpty()) {
      return List.of(Finding.skipped(LOST, Words.NEEDS_INTERVAL));
    }
    Set<String> gone =
        inspection.changes().stream()
            .filter(change -> change.kind() == InventoryChange.Kind.DEVICE_REMOVED)
            .map(InventoryChange::device)
            .collect(toImmutableSet());
    List<String> unregistered =
        inspection.evidence().delta().map(CounterDelta::removedDevices).orElse(ImmutableList.of());
    List<Finding> findings = new ArrayList<>();
    for (RdmaDevice device : earlier.get().inventory().devices()) {
      boolean isGone = gone.contains(device.name());
      if ((isGone || unregistered.contains(device.name())) && wasInUse(device, inspection)) {
        Severity fault = isGone ? Severity.FAILED : Severity.DEGRADED;
        findings.add(
            Finding.builder(
                    LOST,
                    comesAndGoes(device) ? Severity.NOTE : fault,
                    isGone
                        ? "the device was active, and has gone"
                        : "the device was registered again, which ended all its connections")
                .device(device.name())
                .value(isGone ? "absent" : "registered again")
                .limit("present")
                .advice(LOST_ADVICE)
                .build());
      }
    }
    return findings;
  }

  /** Containers and guests take VFs, and subnet management tools add and remove planes. */
  private static boolean comesAndGoes(RdmaDevice device) {
    return Inspection.isVirtual(device)
        || device.ports().stream().allMatch(port -> port.role() == PortRole.PLANE);
  }

  private static boolean wasInUse(RdmaDevice device, Inspection inspection) {
    return device.ports().stream()
        .anyMatch(port -> Inspection.isUp(port) && inspection.scope().includes(port));
  }

  /** No rail has been lost, and every other adapter that needs an RDMA device has one. */
  private static List<Finding> adapterMissing(Inspection inspection, HostSettings settings) {
    Inventory inventory = inspection.evidence().inventory();
    if (inspection.evidence().input(HostSettings.class).isEmpty()) {
      return List.of(Finding.skipped(MISSING, "needs the settings"));
    }
    List<Finding> findings = new ArrayList<>();
    Map<PciAddress, String> lost = new TreeMap<>(inspection.rails().lost());
    lost.keySet().removeIf(address -> hadDevice(inspection, address));
    for (PciSettings each : settings.pciFunctions()) {
      PciFunction function = each.function();
      if (each.kind() != PciSettings.Kind.ADAPTER_WITHOUT_DEVICE
          || function.isHandedOver()
          || hadDevice(inspection, function.address())) {
        continue;
      }
      if (inventory.devices().stream().anyMatch(DeviceRules::isUnplaced)) {
        return List.of(
            Finding.skipped(MISSING, "the root does not show the PCI function of every device"));
      } else if (function.driver().isPresent()
          && settings.namespaceMode().equals(Optional.of(NamespaceMode.EXCLUSIVE))) {
        findings.add(
            Finding.skipped(
                MISSING, "the device of " + function.address() + " may be in another namespace"));
      } else {
        judge(each, lost.remove(function.address()) != null, inspection).ifPresent(findings::add);
      }
    }
    lost.forEach((address, why) -> findings.add(lost(why, inspection)));
    return findings;
  }

  private static Finding lost(String why, Inspection inspection) {
    return Finding.builder(MISSING, faultOf(inspection), why)
        .value("absent")
        .limit("present")
        .advice(
            "look for the adapter in lspci and the kernel log; if the host was built so,"
                + " declare its rails with --expect-ports")
        .build();
  }

  private static Severity faultOf(Inspection inspection) {
    return inspection.portsInScope().isEmpty() ? Severity.FAILED : Severity.DEGRADED;
  }

  /** The rule on lost devices has that one. */
  private static boolean hadDevice(Inspection inspection, PciAddress address) {
    return inspection.evidence().earlier().stream()
        .flatMap(earlier -> earlier.inventory().devices().stream())
        .anyMatch(device -> device.pciAddress().equals(Optional.of(address)));
  }

  private static boolean isUnplaced(RdmaDevice device) {
    return device.pciAddress().isEmpty()
        && (device.ports().isEmpty() || device.ports().get(0).role() != PortRole.SOFTWARE);
  }

  /** Returns whether a function of the host's own has no device, not even a bond out of scope. */
  static boolean lacksDevice(PciSettings adapter, Inspection inspection) {
    return adapter.kind() == PciSettings.Kind.ADAPTER_WITHOUT_DEVICE
        && !adapter.function().isHandedOver()
        && (needsDevice(adapter, inspection)
            || !cardIsHidden(adapter.function().address(), inspection));
  }

  /** Ethernet adapters run without RDMA by design, but not without a driver. */
  private static boolean needsDevice(PciSettings adapter, Inspection inspection) {
    List<PciFunction> working = working(inspection);
    // A partial copy shows no function's driver.
    boolean driversShown =
        working.isEmpty() || working.stream().anyMatch(f -> f.driver().isPresent());
    return (driversShown && adapter.function().driver().isEmpty()) || isOnlyForRdma(adapter);
  }

  /** The settings have every adapter but those whose device the filter hides. */
  private static boolean cardIsHidden(PciAddress address, Inspection inspection) {
    return inspection.isNarrowed()
        && inspection.evidence().settings().pciFunction(address.slot()).isEmpty();
  }

  private static List<PciFunction> working(Inspection inspection) {
    return inspection.evidence().inventory().devices().stream()
        .flatMap(device -> device.pciFunction().stream())
        .toList();
  }

  /** Returns whether the scope would keep an adapter's device, whose name has gone with it. */
  static boolean isInScope(PciSettings adapter, Inspection inspection) {
    DeviceFilter scope = inspection.scope();
    return !inspection.isNarrowed()
        || (scope.includesDevice("") && isOnlyForRdma(adapter) && !scope.selectsByLink());
  }

  private static Optional<Finding> judge(PciSettings adapter, boolean rail, Inspection inspection) {
    PciFunction function = adapter.function();
    PciAddress address = function.address();
    boolean needed = needsDevice(adapter, inspection);
    boolean served =
        working(inspection).stream().anyMatch(f -> f.address().slot().equals(address.slot()));
    if (!rail && (!lacksDevice(adapter, inspection) || (!needed && served))) {
      return Optional.empty(); // A bond or a multi-port device serves both of the card's functions.
    }
    Severity severity =
        rail || (needed && isInScope(adapter, inspection)) ? faultOf(inspection) : Severity.NOTE;
    String state =
        function
            .driver()
            .map(driver -> "is bound to " + driver + " but has")
            .orElse("has no driver and");
    return Optional.of(
        Finding.builder(
                MISSING,
                severity,
                "the adapter " + address + " " + state + " no RDMA device, so no job can use it")
            .value("no device")
            .limit("a device")
            .advice(
                function.driver().isEmpty()
                    ? "see why in dmesg | grep "
                        + address
                        + ", then echo "
                        + address
                        + " > /sys/bus/pci/drivers_probe"
                    : "load its RDMA module (modprobe "
                        + moduleFor(function.driver().get())
                        + "), and check enable_rdma and enable_roce in devlink dev param show pci/"
                        + address)
            .build());
  }

  private static boolean isOnlyForRdma(PciSettings adapter) {
    int type = adapter.classCode().orElse(NETWORK_CLASS << 16) >> 8;
    return type == INFINIBAND_CLASS
        || type == FABRIC_CLASS
        || type >> 8 != NETWORK_CLASS
        || adapter.function().driver().equals(Optional.of("efa"));
  }

  private static String moduleFor(String driver) {
    return switch (driver) {
      case "mlx5_core", "mlx4_core" -> driver.replace("core", "ib");
      case "bnxt_en" -> "bnxt_re";
      case "ice", "i40e", "idpf" -> "irdma";
      case "ionic" -> "ionic_rdma";
      case "qede" -> "qedr";
      case "cxgb4" -> "iw_cxgb4";
      case "hns3" -> "hns_roce_hw_v2";
      default -> Words.shell(driver);
    };
  }
}
