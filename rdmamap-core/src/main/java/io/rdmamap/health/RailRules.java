package io.rdmamap.health;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.health.Words;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The rules that the active rails agree in a property. The right value depends on the fabric, so it
 * is taken to be the one that most of them have or, in a tie, the greatest.
 */
final class RailRules extends Check {
  private static final int ROOM_FOR_HEADERS = 104;

  /**
   * A rail's value.
   *
   * @param kind equal for the rails that should agree
   */
  private record Rail(RdmaDevice device, RdmaPort port, Object kind, String value) {
    /** Returns which of its card's sockets this is. */
    Object socket() {
      return List.of(device.pciAddress().map(PciAddress::function), port.number());
    }
  }

  /** A rail, and the like rails that have the usual value. */
  private record Odd(Rail rail, List<Rail> others) {
    Rail usual() {
      return others.get(0);
    }
  }

  RailRules(String rule, Inspection inspection) {
    super(rule, inspection);
  }

  void mtu() {
    List<Rail> known = new ArrayList<>();
    for (RdmaPort port : activeRails()) {
      Optional<LinkRate> rate = port.rate().filter(any -> port.role() != PortRole.SOFTWARE);
      Object kind = List.of(port.role(), rate.map(LinkRate::bitsPerSecond));
      RdmaDevice device = inspection.deviceOf(port.id());
      port.derivedMtu().ifPresent(mtu -> known.add(new Rail(device, port, kind, "" + mtu)));
    }
    for (Odd odd : oddOnes(known)) {
      int mtu =
          settings.netdevsOf(odd.usual().port()).stream()
              .flatMapToInt(netdev -> netdev.mtu().stream())
              .findFirst()
              .orElse(odd.usual().port().derivedMtu().orElseThrow() + ROOM_FOR_HEADERS);
      reportOdd(odd, "RDMA MTU", "two ends that differ take the smaller, or drop packets")
          .advice("ip link set " + Words.netdev(odd.rail().port()) + " mtu " + mtu);
    }
  }

  void firmware() {
    List<Rail> known = new ArrayList<>();
    List<PortId> unread = new ArrayList<>();
    for (RdmaPort port : activeRails()) {
      RdmaDevice device = inspection.deviceOf(port.id());
      if (device.model().isPresent() && device.firmwareVersion().isPresent()) {
        known.add(new Rail(device, port, device.model(), device.firmwareVersion().get()));
      } else if (port.role() != PortRole.SOFTWARE) {
        unread.add(port.id());
      }
    }
    if (!unread.isEmpty() && known.size() + unread.size() > 1) {
      skip("no firmware version, or no board or PCI ID, is shown for " + Words.some(unread));
    }
    for (Odd odd : oddOnes(known)) {
      reportOdd(odd, "firmware", "equal boards then differ in faults and defaults")
          .advice(
              "with the image of %s: devlink dev flash pci/%s file IMAGE, then reset the adapter"
                  .formatted(odd.usual().value(), Words.address(odd.rail().device())));
    }
  }

  private List<RdmaPort> activeRails() {
    return inspection.links().stream()
        .filter(port -> Inspection.isUp(port) && inspection.use(port).isRail())
        .toList();
  }

  private static List<Odd> oddOnes(List<Rail> rails) {
    List<Odd> odd = new ArrayList<>();
    for (Collection<Rail> alike : Multimaps.index(rails, Rail::kind).asMap().values()) {
      var bySocket = Multimaps.index(alike, Rail::socket);
      for (Rail rail : alike) {
        // The second sockets of several cards may lead to another network.
        Collection<Rail> same = bySocket.get(rail.socket());
        var byValue = Multimaps.index(same.size() > 1 ? same : alike, Rail::value);
        String usual =
            Collections.max(
                byValue.keySet(),
                Comparator.comparingInt(byValue.keys()::count)
                    .thenComparing(Object::toString, NaturalOrder.INSTANCE));
        if (!rail.value().equals(usual)) {
          odd.add(new Odd(rail, byValue.get(usual)));
        }
      }
    }
    return odd;
  }

  private Finding.Builder reportOdd(Odd odd, String property, String consequence) {
    // A rail beyond the expected number may be for something else.
    boolean spare =
        !inspection.isNamed(odd.rail().port())
            && odd.others().size() >= rails.expectation().count().orElse(Integer.MAX_VALUE);
    String others = Words.some(Lists.transform(odd.others(), other -> other.port().id()));
    String message =
        "the %s is %s, but %s on %s; %s"
            .formatted(property, odd.rail().value(), odd.usual().value(), others, consequence);
    return report(odd.rail().port().id(), spare ? Severity.NOTE : Severity.DEGRADED, message)
        .measured(odd.rail().value(), odd.usual().value());
  }
}
