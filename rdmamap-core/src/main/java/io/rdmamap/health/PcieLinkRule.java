package io.rdmamap.health;

import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An adapter's PCIe link has trained at full width, and fast enough for its ports. */
final class PcieLinkRule implements HealthRule {
  private static final String NAME = "pcie-link";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Finding> check(Inspection inspection) {
    // The functions of one card share its link.
    Map<PciAddress, List<RdmaDevice>> cards = new LinkedHashMap<>();
    List<PortId> without = new ArrayList<>();
    for (RdmaDevice device : inspection.devices()) {
      Optional<PciFunction> pci =
          device
              .pciFunction()
              .filter(f -> f.currentLink().isPresent() && f.maximumLink().isPresent());
      if (Inspection.isVirtual(device)) {
        continue;
      }
      if (pci.isPresent()) {
        PciAddress at = pci.get().address();
        cards
            .computeIfAbsent(
                new PciAddress(at.domain(), at.bus(), at.device(), 0), unused -> new ArrayList<>())
            .add(device);
      } else {
        device.ports().forEach(port -> without.add(port.id()));
      }
    }
    List<Finding> findings = new ArrayList<>();
    cards.values().forEach(card -> judge(card).ifPresent(findings::add));
    if (!without.isEmpty()) {
      findings.add(Finding.skipped(NAME, "no PCIe link is shown for " + Words.ports(without)));
    } else if (cards.isEmpty() && !inspection.devices().isEmpty()) {
      findings.add(Finding.skipped(NAME, "a virtual function has no PCIe link of its own"));
    }
    return findings;
  }

  private static Optional<Finding> judge(List<RdmaDevice> card) {
    PciFunction pci = card.get(0).pciFunction().orElseThrow();
    PciLink now = pci.currentLink().orElseThrow();
    PciLink best = pci.maximumLink().orElseThrow();
    boolean narrow = now.width() < best.width();
    if (!narrow && now.gigatransfersPerSecond() >= best.gigatransfersPerSecond()) {
      return Optional.empty();
    }
    List<RdmaPort> ports =
        card.stream().flatMap(device -> device.ports().stream()).filter(Inspection::isUp).toList();
    long needed =
        ports.stream()
            .flatMap(port -> port.rate().stream())
            .mapToLong(LinkRate::bitsPerSecond)
            .sum();
    // A new card in an older slot is no fault while the slot keeps up with the ports.
    boolean harmless =
        !narrow
            && ports.stream().allMatch(port -> port.rate().isPresent())
            && bitsPerSecond(now) >= needed;
    String message =
        "the PCIe link of "
            + pci.address()
            + " runs at "
            + now
            + " of a possible "
            + best
            + ": about "
            + Words.rate(bitsPerSecond(now))
            + (needed > 0 ? " for " + Words.rate(needed) + " of ports" : "");
    return Optional.of(
        Finding.builder(NAME, harmless ? Severity.NOTE : Severity.DEGRADED, message)
            .device(card.get(0).name())
            .value(now.toString())
            .limit(best.toString())
            .advice("compare with what the slot offers (lspci -vv), and reseat the card")
            .build());
  }

  /** Generations 1 and 2 send ten bits for eight, and later ones about 130 for 128. */
  private static long bitsPerSecond(PciLink link) {
    double speed = link.gigatransfersPerSecond();
    long gigabits = (long) (speed * link.width() * (speed < 8 ? 0.8 : 128.0 / 130));
    return gigabits * 1_000_000_000;
  }
}
