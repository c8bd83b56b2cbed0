package io.rdmamap.health;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** No device that was in use has gone, or has been registered afresh, since the earlier moment. */
final class DeviceLostRule implements HealthRule {
  private static final String NAME = "device-lost";
  private static final String ADVICE =
      "look for a firmware reset, a PCIe error or a driver reload in the kernel log";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    Optional<Evidence> earlier = inspection.evidence().earlier();
    if (earlier.isEmpty()) {
      return List.of(Finding.skipped(NAME, Words.NEEDS_INTERVAL));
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
                    NAME,
                    comesAndGoes(device) ? Severity.NOTE : fault,
                    isGone
                        ? "the device was active, and has gone"
                        : "the device was registered again, which ended all its connections")
                .device(device.name())
                .value(isGone ? "absent" : "registered again")
                .limit("present")
                .advice(ADVICE)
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
}
