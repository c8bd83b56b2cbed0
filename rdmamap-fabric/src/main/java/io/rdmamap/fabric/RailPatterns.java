package io.rdmamap.fabric;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.fabric.internal.Descriptions;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds hosts that are cabled unlike their neighbours, without assuming any design of fabric. */
final class RailPatterns {
  /** Which switch each rail of a host is on. */
  private record Pattern(Map<String, Guid> switches) {
    Set<Guid> leaves() {
      return new HashSet<>(switches.values());
    }

    long agreement(Pattern other) {
      return switches.entrySet().stream().filter(other.switches.entrySet()::contains).count();
    }

    /** Returns the rails that should be as in the other pattern, and are not. */
    List<String> strays(Pattern usual) {
      List<String> differing =
          usual.switches.keySet().stream()
              .filter(rail -> !Objects.equals(usual.switches.get(rail), switches.get(rail)))
              .toList();
      if (isSameKindAs(usual)) {
        return differing;
      }
      // An extra adapter can shift the others' names, so only an exchange of cables is sure.
      return differing.stream()
          .filter(rail -> differing.stream().anyMatch(other -> isExchanged(rail, other, usual)))
          .toList();
    }

    private boolean isExchanged(String rail, String other, Pattern usual) {
      return Objects.equals(switches.get(rail), usual.switches.get(other))
          && Objects.equals(switches.get(other), usual.switches.get(rail));
    }

    /** A host is of another kind if it has other rails, or lacks two or more and at least half. */
    private boolean isSameKindAs(Pattern usual) {
      int lacking = usual.switches.size() - switches.size();
      return usual.switches.keySet().containsAll(switches.keySet())
          && (lacking < 2 || lacking < switches.size());
    }
  }

  private RailPatterns() {}

  static ImmutableList<OddRail> oddRails(FabricGraph graph) {
    Map<String, Map<String, FabricLink>> hosts = railsByHost(graph);
    Multiset<Pattern> followers = HashMultiset.create();
    hosts.values().forEach(rails -> followers.add(patternOf(rails)));
    Map<Guid, Pattern> usual = majorities(followers);

    // A rail that is not listed there may only be hidden.
    List<PortId> doubted =
        graph.problems().stream().flatMap(problem -> problem.portId().stream()).toList();

    ImmutableList.Builder<OddRail> odd = ImmutableList.builder();
    hosts.forEach(
        (host, rails) -> {
          Pattern own = patternOf(rails);
          List<Pattern> nearby =
              own.leaves().stream().sorted().map(usual::get).filter(Objects::nonNull).toList();
          if (nearby.contains(own)) {
            return;
          }
          Pattern model =
              nearby.stream()
                  .filter(other -> !own.strays(other).isEmpty())
                  .filter(other -> followers.count(other) >= 2 * followers.count(own))
                  .max(Comparator.comparingLong(own::agreement))
                  .orElse(own);
          for (String rail : own.strays(model)) {
            FabricNode leaf = graph.node(requireNonNull(model.switches.get(rail))).orElseThrow();
            Optional<FabricLink> link = Optional.ofNullable(rails.get(rail));
            if (link.isPresent() || !doubted.contains(leaf.ports().get(0).via())) {
              odd.add(new OddRail(host, rail, link, leaf));
            }
          }
        });
    return odd.build();
  }

  /** Leaves out a host whose adapters' descriptions do not tell them apart. */
  private static Map<String, Map<String, FabricLink>> railsByHost(FabricGraph graph) {
    Map<String, Map<String, FabricLink>> hosts = new TreeMap<>(NaturalOrder.INSTANCE);
    Set<String> ambiguous = new HashSet<>();
    for (FabricLink link : graph.links()) {
      FabricNode adapter = link.a().node();
      Optional<String> host = adapter.hostName();
      if (host.isPresent() && link.b().node().isSwitch()) {
        String rail = Descriptions.device(adapter.description()) + "/" + link.a().port();
        if (hosts.computeIfAbsent(host.get(), name -> new HashMap<>()).put(rail, link) != null) {
          ambiguous.add(host.get());
        }
      }
    }
    hosts.keySet().removeAll(ambiguous);
    return hosts;
  }

  private static Pattern patternOf(Map<String, FabricLink> rails) {
    Map<String, Guid> switches = new TreeMap<>(NaturalOrder.INSTANCE);
    rails.forEach((rail, link) -> switches.put(rail, link.b().node().nodeGuid()));
    return new Pattern(switches);
  }

  /** Returns the pattern that most of a switch's hosts follow, where at least two do. */
  private static Map<Guid, Pattern> majorities(Multiset<Pattern> followers) {
    Multiset<Guid> hostsOn = HashMultiset.create();
    followers.forEach(pattern -> hostsOn.addAll(pattern.leaves()));
    Map<Guid, Pattern> usual = new HashMap<>();
    followers.forEachEntry(
        (pattern, count) ->
            pattern.leaves().stream()
                .filter(leaf -> count >= 2 && 2 * count > hostsOn.count(leaf))
                .forEach(leaf -> usual.put(leaf, pattern)));
    return usual;
  }
}
