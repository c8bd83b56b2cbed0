package io.rdmamap.fabric;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import io.rdmamap.internal.name.NaturalOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The switches of a graph as a tree, counted upwards from the hosts. */
final class Tiers {
  private static final Comparator<FabricNode> BY_GUID = Comparator.comparing(FabricNode::nodeGuid);

  private final SetMultimap<String, FabricNode> leavesOf =
      TreeMultimap.create(NaturalOrder.INSTANCE, BY_GUID);
  private final SetMultimap<FabricNode, String> hostsOn =
      TreeMultimap.create(BY_GUID, NaturalOrder.INSTANCE);
  private final SetMultimap<FabricNode, FabricNode> neighbours = switchMap();
  private final SetMultimap<FabricNode, FabricNode> parents = switchMap();
  private final SetMultimap<FabricNode, FabricNode> children = switchMap();
  private final List<FabricNode> upwards = new ArrayList<>();

  /** The switches with hosts under each switch, by their places in {@link #upwards}. */
  private final Map<FabricNode, BitSet> reach = new HashMap<>();

  Tiers(FabricGraph graph) {
    for (FabricLink link : graph.links()) {
      FabricNode a = link.a().node();
      FabricNode b = link.b().node();
      if (a.isSwitch()) {
        neighbours.put(a, b);
        neighbours.put(b, a);
      } else if (b.isSwitch()) {
        // Only named hosts count: every Quantum switch has an adapter of its own, for SHARP.
        a.hostName().ifPresent(host -> hostsOn.put(b, host));
      }
    }
    Multimaps.invertFrom(hostsOn, leavesOf);
    for (FabricNode leaf : hostsOn.keySet()) {
      if (!isSpine(leaf)) {
        reachOf(leaf).set(upwards.size());
        upwards.add(leaf);
      }
    }
    Set<FabricNode> seen = new HashSet<>(upwards);
    List<FabricNode> tier = List.copyOf(upwards);
    for (int number = 2; !tier.isEmpty(); number++) {
      tier = climb(tier, seen, number);
      upwards.addAll(tier);
    }
    // Only now do the spines' own hosts count, so that they shape no tier.
    for (int i = 0; i < upwards.size(); i++) {
      FabricNode each = upwards.get(i);
      children.get(each).forEach(lower -> reachOf(each).or(reachOf(lower)));
      reachOf(each).set(i, hostsOn.containsKey(each));
    }
  }

  /** Management and storage hosts are often cabled to a spine, which joins fuller switches. */
  private boolean isSpine(FabricNode withHosts) {
    List<Integer> beside =
        neighbours.get(withHosts).stream()
            .map(other -> hostsOn.get(other).size())
            .filter(hosts -> hosts > 0)
            .toList();
    return beside.size() > 1
        && 2 * beside.stream().filter(hosts -> hosts > hostsOn.get(withHosts).size()).count()
            > beside.size();
  }

  private static SetMultimap<FabricNode, FabricNode> switchMap() {
    return TreeMultimap.create(BY_GUID, BY_GUID);
  }

  private List<FabricNode> climb(List<FabricNode> tier, Set<FabricNode> seen, int number) {
    SetMultimap<FabricNode, FabricNode> below = switchMap();
    for (FabricNode lower : tier) {
      neighbours.get(lower).stream()
          .filter(upper -> !seen.contains(upper))
          .forEach(upper -> below.put(upper, lower));
    }
    List<FabricNode> next = new ArrayList<>();
    for (FabricNode upper : below.keySet()) {
      Set<FabricNode> lowers = below.get(upper);
      lowers.forEach(lower -> reachOf(upper).or(reachOf(lower)));
      // A leaf whose hosts are all off looks like a tier above the spines, but joins nothing.
      if (number == 2 || lowers.stream().map(this::reachOf).noneMatch(reachOf(upper)::equals)) {
        next.add(upper);
        children.putAll(upper, lowers);
        lowers.forEach(lower -> parents.put(lower, upper));
      }
    }
    seen.addAll(below.keySet());
    return next;
  }

  private BitSet reachOf(FabricNode node) {
    return reach.computeIfAbsent(node, unused -> new BitSet());
  }

  ImmutableSortedSet<String> hosts() {
    return ImmutableSortedSet.copyOf(NaturalOrder.INSTANCE, leavesOf.keySet());
  }

  ImmutableList<ImmutableList<FabricNode>> above(String host) {
    checkArgument(leavesOf.containsKey(host), "no switch has a host named \"%s\"", host);
    ImmutableList.Builder<ImmutableList<FabricNode>> tiers = ImmutableList.builder();
    for (Set<FabricNode> tier = leavesOf.get(host); !tier.isEmpty(); ) {
      tiers.add(ImmutableList.copyOf(tier));
      Set<FabricNode> next = new TreeSet<>(BY_GUID);
      tier.forEach(lower -> next.addAll(parents.get(lower)));
      tier = next;
    }
    return tiers.build();
  }

  /** Returns the switches of the tree, tier by tier. */
  List<FabricNode> upwards() {
    return upwards;
  }

  Set<String> hostsOn(FabricNode leaf) {
    return hostsOn.get(leaf);
  }

  Set<FabricNode> children(FabricNode upper) {
    return children.get(upper);
  }

  /**
   * Returns the topmost switches of each connected part that has no switch above all its hosts, as
   * where leaves are cabled straight to each other.
   */
  List<List<FabricNode>> unjoinedTops() {
    List<List<FabricNode>> parts = new ArrayList<>();
    Set<FabricNode> inTree = new HashSet<>(upwards);
    Set<FabricNode> seen = new HashSet<>();
    for (FabricNode start : upwards) {
      List<FabricNode> part = new ArrayList<>(seen.add(start) ? List.of(start) : List.of());
      for (int i = 0; i < part.size(); i++) {
        neighbours.get(part.get(i)).stream().filter(seen::add).forEach(part::add);
      }
      List<FabricNode> tops =
          part.stream()
              .filter(each -> inTree.contains(each) && !parents.containsKey(each))
              .sorted(BY_GUID)
              .toList();
      BitSet leaves = new BitSet();
      tops.forEach(top -> leaves.or(reach.get(top)));
      long hosts = hostsUnder(leaves);
      if (!tops.isEmpty()
          && tops.stream().map(this::reachOf).distinct().allMatch(its -> hostsUnder(its) < hosts)) {
        parts.add(tops);
      }
    }
    return parts;
  }

  private long hostsUnder(BitSet leaves) {
    return leaves.stream()
        .mapToObj(upwards::get)
        .flatMap(leaf -> hostsOn(leaf).stream())
        .distinct()
        .count();
  }
}
