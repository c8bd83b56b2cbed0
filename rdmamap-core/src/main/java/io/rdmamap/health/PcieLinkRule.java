package io.rdmamap.health;

import com.google.common.collect.Iterables;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.health.Words;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.PciHop;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Every PCIe link above an adapter or a GPU has trained at what both its ends can do. */
final class PcieLinkRule extends Check {
  /**
   * A link, and what lies beneath it.
   *
   * @param ofCard whether its lower end is an adapter or a GPU, and not a switch
   */
  private record Load(
      PciHop hop, boolean ofCard, List<RdmaDevice> adapters, List<PciAddress> gpus) {
    List<RdmaPort> ports() {
      return adapters.stream()
          .flatMap(device -> device.ports().stream())
          .filter(port -> Inspection.isUp(port) && !port.role().isView())
          .toList();
    }

    long needed() {
      return ports().stream()
          .flatMap(p -> p.rate().stream())
          .mapToLong(LinkRate::bitsPerSecond)
          .sum();
    }

    boolean fits(PciLink link) {
      return ports().stream().allMatch(p -> p.rate().isPresent())
          && link.bitsPerSecond() >= needed();
    }

    /** An idle GPU lowers the speed of its link, and of its own switch's, but not the width. */
    boolean isBelow(PciLink now, PciLink other) {
      return now.width() < other.width()
          || (!adapters.isEmpty() && now.gigatransfersPerSecond() < other.gigatransfersPerSecond());
    }
  }

  private final Map<PciAddress, Load> links = new LinkedHashMap<>();

  PcieLinkRule(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  void check() {
    List<RdmaDevice> devices = inspection.devices();
    // With no port in use the verdict is worse than degraded, and must stay so.
    if (devices.isEmpty()) {
      return;
    }
    List<PortId> without = new ArrayList<>();
    for (RdmaDevice device : Iterables.filter(devices, each -> !Inspection.isVirtual(each))) {
      PciFunction pci = device.pciFunction().orElse(null);
      if (pci != null && pci.currentLink().isPresent() && pci.maximumLink().isPresent()) {
        above(pci).forEach(link -> link.adapters().add(device));
      } else {
        device.ports().forEach(port -> without.add(port.id()));
      }
    }
    if (!without.isEmpty()) {
      skip("no PCIe link is shown for " + Words.some(without));
    } else if (links.isEmpty()) {
      skip("a virtual function has no PCIe link of its own");
    }
    for (PciFunction gpu : inspection.gpus()) {
      if (!hasPlaceholderLink(gpu, settings)) {
        above(gpu).forEach(link -> link.gpus().add(gpu.address()));
      }
    }
    links.values().forEach(this::judge);
  }

  /**
   * A GPU on the processor's package has a link of its own kind, and shows a PCIe one only to be
   * found: directly on a root port, which is untrained, or of a speed that no card is limited to.
   */
  static boolean hasPlaceholderLink(PciFunction gpu, HostSettings settings) {
    Optional<PciFunction> port = settings.pathOf(gpu).get(0).upper();
    return gpu.pcieSwitch().isEmpty()
        && (gpu.maximumLink().filter(link -> link.gigatransfersPerSecond() < 5).isPresent()
            || (settings.problems().isEmpty()
                && port.filter(p -> p.maximumLink().isPresent() && p.currentLink().isEmpty())
                    .isPresent()));
  }

  /** The functions of one card share its link. */
  private List<Load> above(PciFunction card) {
    List<Load> path = new ArrayList<>();
    for (PciHop hop : settings.pathOf(card)) {
      path.add(
          links.computeIfAbsent(
              hop.lower().address().slot(),
              unused -> new Load(hop, path.isEmpty(), new ArrayList<>(), new ArrayList<>())));
    }
    return path;
  }

  private void judge(Load load) {
    PciHop hop = load.hop();
    PciLink now = hop.current().orElse(null);
    PciLink own = hop.lower().maximumLink().orElse(null);
    if (now == null || own == null || !load.isBelow(now, own)) {
      return;
    }
    // A hypervisor makes up its bridges, and what they can do.
    boolean virtual = settings.virtualMachine().orElse(false);
    PciLink best = hop.best().filter(both -> !virtual && both.width() >= now.width()).orElse(null);
    boolean ofAdapter = load.ofCard() && !load.adapters().isEmpty();
    boolean narrow = now.width() < (best != null ? best : own).width();
    boolean fault;
    String against;
    String advice;
    if (best != null && load.isBelow(now, best)) {
      fault = narrow || !load.fits(now) || !load.gpus().isEmpty();
      against = ", although both ends can do " + best;
      advice =
          "retrain it with setpci -s "
              + hop.upper().orElseThrow().address()
              + " CAP_EXP+10.w=20:20; if it stays so, check the BIOS's limit and reseat the "
              + (load.ofCard() ? "card" : "switch's board, riser and cables");
    } else if (best != null) {
      fault = ofAdapter && !load.fits(now);
      against = ", which is all that its slot offers; the " + lowerEnd(load) + " can do " + own;
      advice = "the slot is the limit: use one of " + own + ", or undo its bifurcation in the BIOS";
    } else if (load.ofCard()) {
      boolean slotUnseen = virtual || !settings.problems().isEmpty();
      fault = ofAdapter && (!load.fits(now) || (narrow && !slotUnseen));
      against = " of a possible " + own + ", in a slot that does not say what it offers";
      advice =
          "compare with the slot in the host's lspci -vv; if that offers more, reseat the card";
    } else {
      return;
    }
    String upper = hop.upper().map(bridge -> " to " + bridge.address()).orElse("");
    String message =
        "the PCIe link from the %s %s%s runs at %s%s: %s"
            .formatted(lowerEnd(load), hop.lower().address(), upper, now, against, cost(load, now));
    report(fault ? Severity.DEGRADED : Severity.NOTE, message)
        .device(load.adapters().stream().findFirst().map(RdmaDevice::name))
        .measured(now, best != null && load.isBelow(now, best) ? best : own)
        .advice(advice);
  }

  private static String lowerEnd(Load load) {
    return !load.ofCard() ? "switch" : load.adapters().isEmpty() ? "GPU" : "card";
  }

  private static String cost(Load load, PciLink now) {
    List<String> beneath =
        Stream.concat(
                load.adapters().stream().map(RdmaDevice::name),
                load.gpus().stream().map(gpu -> "GPU " + gpu))
            .toList();
    return (load.adapters().isEmpty()
            ? "fewer lanes slow each copy to and from a GPU"
            : "about "
                + Words.rate(now.bitsPerSecond())
                + (load.needed() > 0 ? " for " + Words.rate(load.needed()) + " of ports" : ""))
        + (load.ofCard() ? "" : "; beneath it: " + Words.some(beneath));
  }
}
