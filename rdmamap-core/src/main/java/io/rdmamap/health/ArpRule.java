package io.rdmamap.health;

import com.google.common.collect.Lists;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.health.Words;
import io.rdmamap.placement.Subnet;
import io.rdmamap.settings.NetdevSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Rails in one subnet each answer ARP for their own address only. */
final class ArpRule extends Check {
  ArpRule(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  void check() {
    List<PortId> usable = rails.usable();
    Map<Subnet, Set<NetdevSettings>> sharing = new LinkedHashMap<>();
    boolean overIp = false;
    for (RdmaPort port : inspection.ports()) {
      if (usable.contains(port.id())) {
        overIp |= port.linkLayer().equals(LinkLayer.ETHERNET);
        for (NetdevSettings netdev : settings.netdevsOf(port)) {
          netdev.subnets().stream()
              // Some distributions route these on every interface.
              .filter(s -> !s.address().isLinkLocalAddress() && !s.address().isMulticastAddress())
              .forEach(
                  s -> sharing.computeIfAbsent(s, unused -> new LinkedHashSet<>()).add(netdev));
        }
      }
    }
    if (sharing.isEmpty() && usable.size() > 1) {
      skip("the root shows no IPv4 subnet on a rail");
    }
    // On InfiniBand only rdma_cm resolves addresses, and NCCL and most MPIs do without it.
    Severity severity = overIp ? Severity.DEGRADED : Severity.NOTE;
    for (var shared : sharing.entrySet()) {
      if (shared.getValue().stream().map(NetdevSettings::portIds).distinct().count() > 1) {
        judge(shared.getKey(), List.copyOf(shared.getValue()), severity);
      }
    }
  }

  private void judge(Subnet subnet, List<NetdevSettings> netdevs, Severity severity) {
    String shared = Words.some(Lists.transform(netdevs, NetdevSettings::name)) + " share " + subnet;
    List<String> needed =
        settings.problems().isEmpty() ? List.of("arp_ignore") : List.of("arp_ignore", "arp_filter");
    if (!where(netdevs, arp -> !arp.keySet().containsAll(needed)).isEmpty()) {
      skip(shared + ", but their ARP settings are not shown");
      return;
    }
    // With a routing table for each rail, arp_filter does the work of arp_ignore.
    Predicate<Map<String, Integer>> guarded =
        arp ->
            List.of(1, 2, 8).contains(arp.get("arp_ignore"))
                || arp.getOrDefault("arp_filter", 0) != 0;
    List<String> answering = where(netdevs, guarded.negate());
    List<String> announcing = where(netdevs, arp -> arp.getOrDefault("arp_announce", 2) < 2);
    List<String> strict = where(netdevs, arp -> arp.getOrDefault("rp_filter", 0) == 1);
    List<String> faults = new ArrayList<>();
    String fix = "sysctl -w";
    if (!answering.isEmpty()) {
      String who = Words.some(answering);
      faults.add(
          "without arp_ignore, " + who + " may answer for another rail and draw its traffic");
      fix += " net.ipv4.conf.all.arp_ignore=1";
    }
    if (!announcing.isEmpty()) {
      faults.add(
          "without arp_announce=2, " + Words.some(announcing) + " may ask in another rail's name");
      fix += " net.ipv4.conf.all.arp_announce=2";
    }
    if (!strict.isEmpty()) {
      faults.add(
          "with rp_filter=1, " + Words.some(strict) + " must have a routing table for each rail");
      fix += " net.ipv4.conf.all.rp_filter=2";
    }
    if (!faults.isEmpty()) {
      String message = shared + ": " + String.join("; ", faults);
      report(answering.isEmpty() ? Severity.NOTE : severity, message).advice(fix);
    }
  }

  private static List<String> where(
      List<NetdevSettings> netdevs, Predicate<Map<String, Integer>> test) {
    return netdevs.stream()
        .filter(netdev -> test.test(netdev.arp()))
        .map(NetdevSettings::name)
        .toList();
  }
}
