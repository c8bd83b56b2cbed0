package io.rdmamap.health;

import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.internal.health.Words;
import io.rdmamap.placement.Topology;
import io.rdmamap.settings.PciSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Nothing sends the traffic between a GPU and its rail round by the CPU. */
final class GpuDirectRule extends Check {
  /** A root port and an upstream port. */
  private static final int BRIDGES_TO_A_SWITCH = 2;

  private record Pair(PciFunction gpu, PortId port, PciFunction adapter) {
    /** Bridges form a tree, so those that are above both come first. */
    long common() {
      return gpu.bridges().stream().filter(adapter.bridges()::contains).count();
    }

    boolean sharesSwitch() {
      return common() >= BRIDGES_TO_A_SWITCH;
    }

    Stream<PciAddress> between() {
      return Stream.of(gpu, adapter).flatMap(end -> end.bridges().stream().skip(common()));
    }
  }

  GpuDirectRule(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  void check() {
    List<Pair> pairs = pairs();
    if (pairs.isEmpty()) {
      return;
    }
    if (settings.peerMemory().equals(Optional.of(false))) {
      report(Severity.NOTE, "no peer memory module is loaded, so GPUDirect depends on dma-buf")
          .advice("use NVIDIA's open driver, or modprobe nvidia_peermem");
    }
    if (settings.virtualMachine().orElse(false)) {
      skip("a virtual machine needs ACS and the IOMMU, which its host sets up");
      return;
    }
    Severity severity = settings.virtualMachine().isPresent() ? Severity.DEGRADED : Severity.NOTE;
    accessControl(pairs, severity);
    translation(pairs, severity);
  }

  private List<Pair> pairs() {
    List<Pair> pairs = new ArrayList<>();
    List<PciFunction> gpus = inspection.gpus();
    var assigned = Topology.ofRails(rails).assign(gpus);
    for (PciFunction gpu : gpus) {
      for (PortId port : assigned.get(gpu.address())) {
        inspection
            .deviceOf(port)
            .pciFunction()
            .ifPresent(pci -> pairs.add(new Pair(gpu, port, pci)));
      }
    }
    return pairs;
  }

  /** Without a switch in common the traffic passes the CPU anyway. */
  private void accessControl(List<Pair> pairs, Severity severity) {
    SetMultimap<PortId, PciAddress> redirecting = TreeMultimap.create();
    boolean unread = false;
    for (Pair pair : pairs.stream().filter(Pair::sharesSwitch).toList()) {
      for (PciAddress bridge : pair.between().toList()) {
        Optional<PciSettings> known =
            settings.pciFunction(bridge).filter(b -> b.acsControl().isPresent());
        unread |= known.isEmpty();
        if (known.filter(PciSettings::redirectsPeerTraffic).isPresent()) {
          redirecting.put(pair.port(), bridge);
        }
      }
    }
    for (PortId port : redirecting.keySet()) {
      List<PciAddress> bridges = List.copyOf(redirecting.get(port));
      List<String> fixes = Lists.transform(bridges, b -> "setpci -s " + b + " ECAP_ACS+6.w=0");
      String message =
          "ACS on %s sends the traffic with its GPU through the CPU, which slows or hangs GPUDirect"
              .formatted(Words.some(bridges));
      report(port, severity, message)
          .measured("redirect", "direct")
          .advice("unless guests are given these devices: " + String.join("; ", fixes));
    }
    if (unread) {
      skip("ACS is shown only to a reader with CAP_SYS_ADMIN");
    }
  }

  private void translation(List<Pair> pairs, Severity severity) {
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
    if (!translated.isEmpty()) {
      String message =
          "the IOMMU translates for %s, so all traffic between GPUs and rails must pass the CPU"
              .formatted(Words.some(translated));
      report(couldBeDirect ? severity : Severity.NOTE, message)
          .measured("translated", "identity")
          .advice(
              "boot with iommu=pt: grubby --update-kernel=ALL --args=iommu=pt, or in /etc/default/grub");
    }
  }
}
