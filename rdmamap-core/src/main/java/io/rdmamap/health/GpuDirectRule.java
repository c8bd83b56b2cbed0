package io.rdmamap.health;

import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.health.Words;
import io.rdmamap.placement.Topology;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.settings.PciSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Nothing sends the traffic between a GPU and its rail round by the CPU. */
final class GpuDirectRule {
  private static final String NAME = "gpu-direct";
  static final HealthRule RULE = Rule.onSettings(NAME, GpuDirectRule::check);

  /** A root port and an upstream port. */
  private static final int BRIDGES_TO_A_SWITCH = 2;

  private record Pair(PciFunction gpu, PortId port, PciFunction adapter) {
    int common() {
      int count = 0;
      while (count < Math.min(gpu.bridges().size(), adapter.bridges().size())
          && gpu.bridges().get(count).equals(adapter.bridges().get(count))) {
        count++;
      }
      return count;
    }

    boolean sharesSwitch() {
      return common() >= BRIDGES_TO_A_SWITCH;
    }

    Stream<PciAddress> between() {
      return Stream.of(gpu, adapter).flatMap(end -> end.bridges().stream().skip(common()));
    }
  }

  private GpuDirectRule() {}

  private static List<Finding> check(Inspection inspection, HostSettings settings) {
    List<Pair> pairs = pairs(inspection, inspection.gpus());
    if (pairs.isEmpty()) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    if (settings.peerMemory().equals(Optional.of(false))) {
      findings.add(
          Finding.builder(
                  NAME,
                  Severity.NOTE,
                  "no peer memory module is loaded, so GPUDirect depends on dma-buf")
              .advice("use NVIDIA's open driver, or modprobe nvidia_peermem")
              .build());
    }
    if (settings.virtualMachine().orElse(false)) {
      findings.add(
          Finding.skipped(
              NAME, "a virtual machine needs ACS and the IOMMU, which its host sets up"));
      return findings;
    }
    Severity severity = settings.virtualMachine().isPresent() ? Severity.DEGRADED : Severity.NOTE;
    findings.addAll(accessControl(pairs, settings, severity));
    translation(pairs, settings, severity).ifPresent(findings::add);
    return findings;
  }

  private static List<Pair> pairs(Inspection inspection, List<PciFunction> gpus) {

    List<Pair> pairs = new ArrayList<>();
    var assigned = Topology.ofRails(inspection.rails()).assign(gpus);
    for (PciFunction gpu : gpus) {
      for (PortId port : assigned.get(gpu.address())) {
        inspection
            .evidence()
            .inventory()
            .device(port.device())
            .flatMap(RdmaDevice::pciFunction)
            .ifPresent(adapter -> pairs.add(new Pair(gpu, port, adapter)));
      }
    }
    return pairs;
  }

  /** Without a switch in common the traffic passes the CPU anyway. */
  private static List<Finding> accessControl(
      List<Pair> pairs, HostSettings settings, Severity severity) {
    Map<PortId, Set<PciAddress>> redirecting = new TreeMap<>();
    boolean unread = false;
    for (Pair pair : pairs.stream().filter(Pair::sharesSwitch).toList()) {
      for (PciAddress bridge : pair.between().toList()) {
        Optional<PciSettings> known =
            settings.pciFunction(bridge).filter(b -> b.acsControl().isPresent());
        unread |= known.isEmpty();
        if (known.filter(PciSettings::redirectsPeerTraffic).isPresent()) {
          redirecting.computeIfAbsent(pair.port(), unused -> new TreeSet<>()).add(bridge);
        }
      }
    }
    List<Finding> findings = new ArrayList<>();
    redirecting.forEach(
        (port, bridges) ->
            findings.add(
                Finding.builder(
                        NAME,
                        severity,
                        "ACS on "
                            + Words.some(List.copyOf(bridges))
                            + " sends the traffic with its GPU through the CPU, which slows or hangs GPUDirect")
                    .portId(port)
                    .value("redirect")
                    .limit("direct")
                    .advice(
                        "unless guests are given these devices: "
                            + String.join(
                                "; ",
                                bridges.stream()
                                    .map(b -> "setpci -s " + b + " ECAP_ACS+6.w=0")
                                    .toList()))
                    .build()));
    if (unread) {
      findings.add(Finding.skipped(NAME, "ACS is shown only to a reader with CAP_SYS_ADMIN"));
    }
    return findings;
  }

  private static Optional<Finding> translation(
      List<Pair> pairs, HostSettings settings, Severity severity) {
    Set<PciAddress> translated = new TreeSet<>();
    boolean couldBeDirect = false;
    for (Pair pair : pairs) {
      for (PciFunction end : List.of(pair.gpu(), pair.adapter())) {
        if (settings.pciFunction(end.address()).filter(PciSettings::isTranslated).isPresent()) {
          translated.add(end.address());
          couldBeDirect |= pair.sharesSwitch();
        }
      }
    }
    return translated.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.builder(
                    NAME,
                    couldBeDirect ? severity : Severity.NOTE,
                    "the IOMMU translates for "
                        + Words.some(List.copyOf(translated))
                        + ", so all traffic between GPUs and rails must pass the CPU")
                .value("translated")
                .limit("identity")
                .advice(
                    "boot with iommu=pt: grubby --update-kernel=ALL --args=iommu=pt, or in /etc/default/grub")
                .build());
  }
}
