package io.rdmamap.health;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.HostSettings.NamespaceMode;
import io.rdmamap.settings.PciSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Every adapter on the bus has an RDMA device, unless it is meant to have none. */
final class AdapterMissingRule extends SettingsRule {
  private static final int NETWORK_CLASS = 0x02;
  private static final int INFINIBAND_CLASS = 0x0207;
  private static final int FABRIC_CLASS = 0x0208;

  AdapterMissingRule() {
    super("adapter-missing");
  }

  @Override
  List<Finding> check(Inspection inspection, HostSettings settings) {
    Inventory inventory = inspection.evidence().inventory();
    if (inspection.evidence().input(HostSettings.class).isEmpty()) {
      return List.of(skipped("needs the settings"));
    }
    List<Finding> findings = new ArrayList<>();
    for (PciSettings each : settings.pciFunctions()) {
      PciFunction function = each.function();
      if (each.kind() != PciSettings.Kind.ADAPTER_WITHOUT_DEVICE
          || PciUse.isHandedOver(function)
          || hadDevice(inspection, function.address())) {
        continue;
      }
      if (inventory.devices().stream().anyMatch(AdapterMissingRule::isUnplaced)) {
        return List.of(skipped("the root does not show the PCI function of every device"));
      } else if (function.driver().isPresent()
          && settings.namespaceMode().equals(Optional.of(NamespaceMode.EXCLUSIVE))) {
        findings.add(
            skipped("the device of " + function.address() + " may be in another namespace"));
      } else {
        judge(each, inspection).ifPresent(findings::add);
      }
    }
    return findings;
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
        && !PciUse.isHandedOver(adapter.function())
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
        && settingsIn(inspection.evidence()).pciFunction(address.slot()).isEmpty();
  }

  private static List<PciFunction> working(Inspection inspection) {
    return inspection.evidence().inventory().devices().stream()
        .flatMap(device -> device.pciFunction().stream())
        .toList();
  }

  /**
   * Guesses whether the scope would keep an adapter's device, whose name has gone with it. People
   * exclude the odd ones out, not the rails.
   */
  static boolean isInScope(PciSettings adapter, Inspection inspection) {
    DeviceFilter scope = inspection.expected().scope();
    boolean keepsAnyName = scope.includesDevice("");
    return !inspection.isNarrowed()
        || (keepsAnyName
            && (isLikeARail(adapter, inspection)
                || (isOnlyForRdma(adapter) && !scope.selectsByLink())));
  }

  static boolean isLikeARail(PciSettings adapter, Inspection inspection) {
    Evidence evidence = inspection.evidence();
    return adapter.function().deviceId().isPresent()
        && inspection.rails().all().stream()
            .flatMap(rail -> evidence.inventory().device(rail.device()).stream())
            .flatMap(
                device -> device.pciAddress().flatMap(settingsIn(evidence)::pciFunction).stream())
            .anyMatch(rail -> board(rail).equals(board(adapter)));
  }

  private static List<OptionalInt> board(PciSettings adapter) {
    return List.of(
        adapter.function().vendorId(),
        adapter.function().deviceId(),
        adapter.classCode(),
        adapter.function().subsystemVendorId(),
        adapter.function().subsystemDeviceId());
  }

  private Optional<Finding> judge(PciSettings adapter, Inspection inspection) {
    PciFunction function = adapter.function();
    PciAddress address = function.address();
    boolean needed = needsDevice(adapter, inspection);
    if (!lacksDevice(adapter, inspection)
        || (!needed
            && working(inspection).stream()
                .anyMatch(f -> f.address().slot().equals(address.slot())))) {
      return Optional.empty(); // A bond or a multi-port device serves both of the card's functions.
    }
    Severity severity =
        !needed || !isInScope(adapter, inspection)
            ? Severity.NOTE
            : inspection.portsInScope().isEmpty() ? Severity.FAILED : Severity.DEGRADED;
    String state =
        function
            .driver()
            .map(driver -> "is bound to " + driver + " but has")
            .orElse("has no driver and");
    return Optional.of(
        finding(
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
