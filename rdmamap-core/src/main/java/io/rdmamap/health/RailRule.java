package io.rdmamap.health;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The active rails agree in one property. The right value depends on the fabric, so it is taken to
 * be the one that most of them have or, in a tie, the greatest.
 */
abstract class RailRule<V> implements HealthRule {
  /**
   * A rail's value.
   *
   * @param kind equal for the rails that should agree
   */
  record Rail<V>(RdmaDevice device, RdmaPort port, Object kind, V value) {
    /** Returns which of its card's sockets this is. */
    Object socket() {
      return List.of(device.pciAddress().map(PciAddress::function), port.number());
    }
  }

  private final String name;
  private final String property;
  private final String consequence;
  private final Comparator<V> order;

  RailRule(String name, String property, String consequence, Comparator<V> order) {
    this.name = name;
    this.property = property;
    this.consequence = consequence;
    this.order = order;
  }

  /** Returns nothing where the rail does not have the property. */
  abstract Optional<Rail<V>> read(RdmaDevice device, RdmaPort port, Inspection inspection);

  /** Returns how to make a rail like another. */
  abstract String advice(Rail<V> odd, Rail<V> usual, Inspection inspection);

  /** Returns the value that the rails should have. */
  private V usual(Multiset<V> values) {
    return values.elementSet().stream()
        .max(Comparator.<V>comparingInt(values::count).thenComparing(order))
        .orElseThrow();
  }

  /**
   * Returns what is lacking where {@link #read} gives nothing, if every adapter has the property.
   */
  Optional<String> whyUnread() {
    return Optional.empty();
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final List<Finding> check(Inspection inspection) {
    Inventory inventory = inspection.evidence().inventory();
    List<Rail<V>> rails = new ArrayList<>();
    List<PortId> unread = new ArrayList<>();
    for (PortId id : inspection.rails().all()) {
      RdmaDevice device = inventory.device(id.device()).orElseThrow();
      RdmaPort port = device.port(id.number()).orElseThrow();
      Optional<Rail<V>> rail =
          Inspection.isUp(port) ? read(device, port, inspection) : Optional.empty();
      rail.ifPresent(rails::add);
      if (rail.isEmpty() && Inspection.isUp(port) && port.role() != PortRole.SOFTWARE) {
        unread.add(id);
      }
    }
    List<Finding> findings = new ArrayList<>();
    if (!unread.isEmpty() && rails.size() + unread.size() > 1) {
      whyUnread()
          .ifPresent(
              why -> findings.add(Finding.skipped(name, why + " for " + Words.ports(unread))));
    }
    for (Collection<Rail<V>> alike : Multimaps.index(rails, Rail::kind).asMap().values()) {
      var bySocket = Multimaps.index(alike, Rail::socket);
      for (Rail<V> rail : alike) {
        // The second sockets of several cards may lead to another network.
        List<Rail<V>> same = bySocket.get(rail.socket());
        judge(rail, same.size() > 1 ? same : List.copyOf(alike), inspection)
            .ifPresent(findings::add);
      }
    }
    return findings;
  }

  private Optional<Finding> judge(Rail<V> rail, List<Rail<V>> peers, Inspection inspection) {
    V usual = usual(HashMultiset.create(Lists.transform(peers, Rail::value)));
    if (rail.value().equals(usual)) {
      return Optional.empty();
    }
    List<Rail<V>> others = peers.stream().filter(peer -> peer.value().equals(usual)).toList();
    // A rail beyond the expected number may be for something else.
    boolean spare =
        !inspection.isNamed(rail.port())
            && others.size() >= inspection.rails().expectation().count().orElse(Integer.MAX_VALUE);
    return Optional.of(
        Finding.builder(
                name,
                spare ? Severity.NOTE : Severity.DEGRADED,
                "the %s is %s, but %s on %s; %s"
                    .formatted(
                        property,
                        rail.value().toString(),
                        usual.toString(),
                        Words.ports(Lists.transform(others, other -> other.port().id())),
                        consequence))
            .portId(rail.port().id())
            .value(rail.value().toString())
            .limit(usual.toString())
            .advice(advice(rail, others.get(0), inspection))
            .build());
  }
}
