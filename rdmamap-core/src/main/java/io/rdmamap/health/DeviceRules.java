package io.rdmamap.health;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.rdmamap.health.Severity.DEGRADED;
import static io.rdmamap.health.Severity.FAILED;
import static io.rdmamap.health.Severity.NOTE;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.device.DeviceFilter;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The rules on devices that hang, go away or never came. */
final class DeviceRules extends Check {
  static final String HUNG = "device-hung";

  private static final int NETWORK_CLASS = 0x02;
  private static final int INFINIBAND_CLASS = 0x0207;
  private static final int FABRIC_CLASS = 0x0208;

  DeviceRules(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  /** Every device answered within the host's deadline. Without a deadline, a look waits instead. */
  void deviceHung() {
    Map<String, Problem> now = hung(evidence);
    Map<String, Problem> ever = new LinkedHashMap<>();
    evidence.earlier().ifPresent(before -> ever.putAll(hung(before)));
    ever.putAll(now);
    for (var silent : ever.entrySet()) {
      boolean still = now.containsKey(silent.getKey());
      String what = still ? "the device does not answer: " : "the device was silent at first: ";
      report(still ? FAILED : DEGRADED, what + silent.getValue().message())
          .device(silent.getKey())
          .value("timed out")
          .advice(
              "look for firmware command timeouts in the kernel log; the adapter may need a reset");
    }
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

  /** No device that was in use has gone, or been registered afresh, since the earlier moment. */
  void deviceLost() {
    if (evidence.earlier().isEmpty()) {
      skip(Words.NEEDS_INTERVAL);
      return;
    }
    Set<String> gone =
        inspection.changes().stream()
            .filter(change -> change.kind() == InventoryChange.Kind.DEVICE_REMOVED)
            .map(InventoryChange::device)
            .collect(toImmutableSet());
    List<String> unregistered =
        evidence.delta().map(CounterDelta::removedDevices).orElse(ImmutableList.of());
    for (RdmaDevice device : evidence.earlier().get().inventory().devices()) {
      boolean isGone = gone.contains(device.name());
      if ((isGone || unregistered.contains(device.name())) && wasInUse(device)) {
        String message =
            isGone
                ? "the device was active, and has gone"
                : "the device was registered again, which ended all its connections";
        report(comesAndGoes(device) ? NOTE : isGone ? FAILED : DEGRADED, message)
            .device(device.name())
            .measured(isGone ? "absent" : "registered again", "present")
            .advice("look for a firmware reset, a PCIe error or a driver reload in the kernel log");
      }
    }
  }

  /** Containers and guests take VFs, and subnet management tools add and remove planes. */
  private static boolean comesAndGoes(RdmaDevice device) {
    return Inspection.isVirtual(device)
        || device.ports().stream().allMatch(port -> port.role() == PortRole.PLANE);
  }

  private boolean wasInUse(RdmaDevice device) {
    return device.ports().stream()
        .anyMatch(port -> Inspection.isUp(port) && inspection.scope().includes(port));
  }

  /** No rail has been lost, and every other adapter that needs an RDMA device has one. */
  void adapterMissing() {
    if (evidence.input(HostSettings.class).isEmpty()) {
      skip("needs the settings");
      return;
    }
    Map<PciAddress, String> lost = new TreeMap<>(rails.lost());
    lost.keySet().removeIf(this::hadDevice);
    for (PciSettings each : settings.pciFunctions()) {
      PciFunction function = each.function();
      if (!isBare(each) || hadDevice(function.address())) {
        continue;
      }
      if (evidence.inventory().devices().stream().anyMatch(DeviceRules::isUnplaced)) {
        skip("the root does not show the PCI function of every device");
        return;
      } else if (function.driver().isPresent()
          && settings.namespaceMode().equals(Optional.of(NamespaceMode.EXCLUSIVE))) {
        skip("the device of " + function.address() + " may be in another namespace");
      } else {
        judge(each, lost.remove(function.address()) != null);
      }
    }
    for (String why : lost.values()) {
      report(fault(), why)
          .measured("absent", "present")
          .advice(
              "look for the adapter in lspci and the kernel log; if the host was built so,"
                  + " declare its rails with --expect-ports");
    }
  }

  private Severity fault() {
    return inspection.portsInScope().isEmpty() ? FAILED : DEGRADED;
  }

  /** The rule on lost devices has that one. */
  private boolean hadDevice(PciAddress address) {
    return evidence.earlier().stream()
        .flatMap(earlier -> earlier.inventory().devices().stream())
        .anyMatch(device -> device.pciAddress().equals(Optional.of(address)));
  }

  private static boolean isBare(PciSettings adapter) {
    return adapter.kind() == PciSettings.Kind.ADAPTER_WITHOUT_DEVICE
        && !adapter.function().isHandedOver();
  }

  private static boolean isUnplaced(RdmaDevice device) {
    return device.pciAddress().isEmpty()
        && (device.ports().isEmpty() || device.ports().get(0).role() != PortRole.SOFTWARE);
  }

  /** Returns whether a function of the host's own has no device, not even a bond out of scope. */
  static boolean lacksDevice(PciSettings adapter, Inspection inspection) {
    // The settings have every adapter but those whose device the filter hides.
    PciAddress card = adapter.function().address().slot();
    boolean cardIsHidden =
        inspection.isNarrowed() && inspection.evidence().settings().pciFunction(card).isEmpty();
    return isBare(adapter) && (needsDevice(adapter, inspection) || !cardIsHidden);
  }

  /** Ethernet adapters run without RDMA by design, but not without a driver. */
  private static boolean needsDevice(PciSettings adapter, Inspection inspection) {
    List<PciFunction> working = working(inspection);
    // A partial copy shows no function's driver.
    boolean driversShown =
        working.isEmpty() || working.stream().anyMatch(f -> f.driver().isPresent());
    return (driversShown && adapter.function().driver().isEmpty()) || isOnlyForRdma(adapter);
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

  private void judge(PciSettings adapter, boolean rail) {
    PciAddress address = adapter.function().address();
    boolean needed = needsDevice(adapter, inspection);
    boolean served =
        working(inspection).stream().anyMatch(f -> f.address().slot().equals(address.slot()));
    if (!rail && (!lacksDevice(adapter, inspection) || (!needed && served))) {
      return; // A bond or a multi-port device serves both of the card's functions.
    }
    boolean counts = rail || (needed && isInScope(adapter, inspection));
    Severity severity = rail && inspection.needsEveryRail() ? FAILED : counts ? fault() : NOTE;
    String driver = adapter.function().driver().orElse(null);
    String state = driver == null ? "has no driver and" : "is bound to " + driver + " but has";
    String advice =
        driver == null
            ? "see why in dmesg | grep %1$s, then echo %1$s > /sys/bus/pci/drivers_probe"
                .formatted(address)
            : "load its RDMA module (modprobe %s), and check enable_rdma and enable_roce in devlink dev param show pci/%s"
                .formatted(moduleFor(driver), address);
    String message =
        "the adapter " + address + " " + state + " no RDMA device, so no job can use it";
    report(severity, message).measured("no device", "a device").advice(advice);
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
