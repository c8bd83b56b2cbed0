package io.rdmamap.fleet;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.rdmamap.fleet.NodeKind.Deviation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Which hosts are equal, and how the odd ones differ.
 *
 * <pre>{@code
 * FleetComparison fleet = FleetComparison.of(profilesByHostName);
 * fleet.differences().forEach((host, difference) -> System.out.println(host + " " + difference));
 * }</pre>
 *
 * <p>Hosts are first sorted into kinds by their hardware. Two or more are a kind of their own if
 * most of their cards are other ones. So are a tenth as many hosts as the nearest kind has: two
 * that differ by several cards, three with one other card, or ten that only lack adapters or only
 * GPUs. Then each is held against the majority of its kind. Where there is no clear majority, as
 * halfway through an upgrade, the hosts form several groups and none is odd: a value is not odd if
 * at least three hosts, and half as many as have the usual one, share it. A port that is usually
 * active must be otherwise on ten hosts for that. Of two hosts, the first is taken as usual.
 *
 * @param groups the hosts that are equal, the largest group first. Each host is in one group.
 * @param differences the odd hosts, in the order given, and how each differs from its kind
 * @param incomplete the hosts of which something could not be read, and is taken to be usual
 */
public record FleetComparison(
    ImmutableList<ImmutableList<String>> groups,
    ImmutableListMultimap<String, Difference> differences,
    ImmutableList<String> incomplete) {
  /** A layout is held against this many of the largest kinds, which keeps the time linear. */
  private static final int KINDS_TRIED = 32;

  /** Compares hosts, by name. Time and memory are linear in their number. */
  public static FleetComparison of(Map<String, HostProfile> hosts) {
    Map<String, NodeKind> kindOf = sortIntoKinds(hosts);
    Map<String, List<Deviation>> deviations = new HashMap<>();
    Set.copyOf(kindOf.values()).forEach(kind -> deviations.putAll(kind.deviations()));

    ImmutableListMultimap.Builder<String, Difference> odd = ImmutableListMultimap.builder();
    for (String host : hosts.keySet()) {
      requireNonNull(deviations.get(host)).stream()
          .filter(Deviation::odd)
          .forEach(deviation -> odd.put(host, deviation.difference()));
    }
    Function<String, Object> sameness =
        host ->
            List.of(
                requireNonNull(kindOf.get(host)),
                Set.copyOf(Lists.transform(requireNonNull(deviations.get(host)), Deviation::key)));
    return new FleetComparison(
        largestFirst(hosts.keySet(), sameness),
        odd.build(),
        ImmutableList.copyOf(Maps.filterValues(hosts, host -> !host.isComplete()).keySet()));
  }

  private static Map<String, NodeKind> sortIntoKinds(Map<String, HostProfile> hosts) {
    Function<String, HostProfile> profile = host -> requireNonNull(hosts.get(host));
    List<NodeKind> kinds = new ArrayList<>();
    Map<String, NodeKind> kindOf = new HashMap<>();
    for (List<String> alike : largestFirst(hosts.keySet(), profile.andThen(HostProfile::layout))) {
      HostProfile example = profile.apply(alike.get(0));
      NodeKind kind =
          kinds.stream()
              .limit(KINDS_TRIED)
              .map(other -> other.gapTo(example))
              .min(comparingInt(NodeKind.Gap::cards))
              .filter(gap -> !gap.isByDesign(alike.size()))
              .map(NodeKind.Gap::kind)
              .orElse(null);
      if (kind == null) {
        kind = new NodeKind(example);
        kinds.add(kind);
      }
      for (String host : alike) {
        kind.add(host, profile.apply(host));
        kindOf.put(host, kind);
      }
    }
    return kindOf;
  }

  private static ImmutableList<ImmutableList<String>> largestFirst(
      Set<String> hosts, Function<String, Object> key) {
    return Multimaps.index(hosts, key::apply).asMap().values().stream()
        .sorted(comparingInt(group -> -group.size()))
        .map(ImmutableList::copyOf)
        .collect(toImmutableList());
  }
}
