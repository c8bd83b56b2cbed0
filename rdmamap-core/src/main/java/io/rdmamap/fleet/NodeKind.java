package io.rdmamap.fleet;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Table;
import com.google.common.primitives.ImmutableIntArray;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Hosts that were built alike. They vote on what is usual, slot by slot. */
final class NodeKind {
  private final HostProfile first;
  private final Slots slots;
  private final Map<String, Member> members = new LinkedHashMap<>();
  private final Table<Integer, Property, Tally> votes = HashBasedTable.create();

  private record Member(HostProfile profile, ImmutableIntArray slots) {}

  /**
   * A value other than the usual one.
   *
   * @param odd whether few hosts share it
   */
  record Deviation(int slot, Difference difference, boolean odd) {
    /** Returns what equal hosts have in common, whatever they call the device. */
    Object key() {
      return List.of(slot, difference.port(), difference.property(), difference.value());
    }
  }

  NodeKind(HostProfile first) {
    this.first = first;
    this.slots = new Slots(first);
  }

  /**
   * How many cards a host has that this kind has not, and the reverse.
   *
   * @param lacksEveryType whether both adapters and GPUs are missing, which no one driver explains
   */
  record Gap(NodeKind kind, int added, int removed, boolean lacksEveryType) {
    int cards() {
      return Math.max(added, removed);
    }

    /** Returns whether so many hosts with this gap were meant to be different. */
    boolean isByDesign(int hosts) {
      long all = kind.first.parts().stream().map(Part::card).distinct().count();
      boolean mostlyOther = added > 0 && 2L * removed > all;
      // Hosts that only lack something may have lost it, as when a driver does not load.
      int fewest = added == 0 ? (lacksEveryType ? 2 : Tally.MANY) : (cards() > 1 ? 2 : 3);
      return mostlyOther ? hosts > 1 : hosts >= fewest && 10L * hosts >= kind.members.size();
    }
  }

  Gap gapTo(HostProfile host) {
    int[] found = slots.find(host);
    Set<String> added = new HashSet<>();
    BitSet same = new BitSet();
    for (int i = 0; i < found.length; i++) {
      Part part = host.parts().get(i);
      if (found[i] != Slots.NONE && part.hasDesignOf(slots.get(found[i]))) {
        same.set(found[i]);
      } else if (first.lists(part.type()) && host.lists(part.type())) {
        added.add(part.card());
      }
    }
    Set<String> removed = new HashSet<>();
    Set<Part.Type> lacking = new HashSet<>();
    for (int slot = 0; slot < first.parts().size(); slot++) {
      if (!same.get(slot) && host.lists(slots.get(slot).type())) {
        removed.add(slots.get(slot).card());
        lacking.add(slots.get(slot).type());
      }
    }
    return new Gap(this, added.size(), removed.size(), lacking.size() > 1);
  }

  void add(String host, HostProfile profile) {
    int[] found = slots.find(profile);
    for (int i = 0; i < found.length; i++) {
      if (found[i] == Slots.NONE) {
        found[i] = slots.add(profile.parts().get(i));
      }
    }
    members.put(host, new Member(profile, ImmutableIntArray.copyOf(found)));
  }

  /** Holds the vote, once. Returns each member's deviations by device, missing ones last. */
  Map<String, List<Deviation>> deviations() {
    vote();
    List<Integer> expected =
        IntStream.range(0, slots.size())
            .filter(slot -> tally(slot, Property.PRESENCE).usual().equals(Property.PRESENT))
            .boxed()
            .toList();
    return Map.copyOf(Maps.transformValues(members, member -> deviations(member, expected)));
  }

  private List<Deviation> deviations(Member member, List<Integer> expected) {
    List<Deviation> found = new ArrayList<>();
    Set<Integer> filled = new HashSet<>();
    for (int i = 0; i < member.slots.length(); i++) {
      int slot = member.slots.get(i);
      Part part = member.profile.parts().get(i);
      filled.add(slot);
      if (member.profile.lists(part.type())) {
        compare(slot, part, Property.PRESENCE, Property.PRESENT, found);
      }
      part.values().forEach((key, value) -> compare(slot, part, key, value, found));
    }
    for (int slot : expected) {
      if (!filled.contains(slot) && member.profile.lists(slots.get(slot).type())) {
        compare(slot, slots.get(slot), Property.PRESENCE, Property.ABSENT, found);
      }
    }
    return found;
  }

  private void compare(int slot, Part part, Property property, String value, List<Deviation> into) {
    Tally tally = tally(slot, property);
    if (!value.equals(tally.usual())) {
      Difference difference = Difference.of(part, property, value, tally.usual());
      // Ports that are down together are still down, unless so many are that they have no cable.
      boolean down = property.name().equals("state") && tally.usual().equals("ACTIVE");
      into.add(
          new Deviation(slot, difference, tally.isOdd(value) || (down && !tally.hasMany(value))));
    }
  }

  private void vote() {
    // Only a host whose list of parts is whole can say that one is absent.
    Map<Part.Type, Integer> listing = new EnumMap<>(Part.Type.class);
    int[] listed = new int[slots.size()];
    for (Member member : members.values()) {
      member.profile.listed().forEach(type -> listing.merge(type, 1, Integer::sum));
      for (int i = 0; i < member.slots.length(); i++) {
        int slot = member.slots.get(i);
        Part part = member.profile.parts().get(i);
        listed[slot] += member.profile.lists(part.type()) ? 1 : 0;
        tally(slot, Property.PRESENCE).add(Property.PRESENT, 1);
        part.values().forEach((property, value) -> tally(slot, property).add(value, 1));
      }
    }
    for (int slot = 0; slot < slots.size(); slot++) {
      int absent = listing.getOrDefault(slots.get(slot).type(), 0) - listed[slot];
      tally(slot, Property.PRESENCE).add(Property.ABSENT, absent);
    }
  }

  private Tally tally(int slot, Property property) {
    return votes.row(slot).computeIfAbsent(property, unused -> new Tally());
  }

  /** How many hosts have each value of one property. */
  private static final class Tally {
    /** So many hosts are not alike by accident. */
    static final int MANY = 10;

    private final Multiset<String> hosts = LinkedHashMultiset.create();
    private String usual = "";

    void add(String value, int count) {
      hosts.add(value, count);
      if (hosts.count(value) > hosts.count(usual)) {
        usual = value;
      }
    }

    /** Returns the commonest value; of several, the one that got there first. */
    String usual() {
      return usual;
    }

    /**
     * Returns whether the hosts with a value other than the usual are too few to be a second way.
     */
    boolean isOdd(String value) {
      int these = hosts.count(value);
      int most = hosts.count(usual);
      return these >= 3 ? 2 * these < most : these != 2 || most > 2;
    }

    boolean hasMany(String value) {
      return hosts.count(value) >= MANY;
    }
  }
}
