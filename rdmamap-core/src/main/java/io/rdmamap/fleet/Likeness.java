package io.rdmamap.fleet;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;

/** One host held against one reference. */
final class Likeness {
  final List<Difference> differences = new ArrayList<>();

  /** What the reference asks for and the host does not show, in words. */
  final List<String> unchecked = new ArrayList<>();

  /** {@code leftOut} tells the reference's parts that the host was not searched for. */
  Likeness(HostProfile host, HostProfile reference, Predicate<Part> leftOut) {
    Slots slots = new Slots(reference);
    int[] found = slots.find(host);
    BitSet filled = new BitSet();
    for (int i = 0; i < found.length; i++) {
      Part part = host.parts().get(i);
      if (found[i] != Slots.NONE) {
        filled.set(found[i]);
        compare(part, slots.get(found[i]));
      } else if (reference.lists(part.type()) && host.lists(part.type())) {
        differences.add(Difference.of(part, Property.PRESENCE, Property.PRESENT, Property.ABSENT));
      }
    }
    for (int slot = 0; slot < slots.size(); slot++) {
      Part part = slots.get(slot);
      if (filled.get(slot) || leftOut.test(part)) {
        continue;
      }
      if (host.lists(part.type())) {
        differences.add(Difference.of(part, Property.PRESENCE, Property.ABSENT, Property.PRESENT));
      } else {
        unchecked.add(part.name());
      }
    }
  }

  private void compare(Part part, Part wanted) {
    if (part.values().containsKey(Property.PORTS) && !wanted.values().containsKey(Property.PORTS)) {
      for (int port : new TreeSet<>(Sets.difference(wanted.ports(), part.ports()))) {
        Property presence = Property.of(port, Property.PRESENCE.name());
        differences.add(Difference.of(part, presence, Property.ABSENT, Property.PRESENT));
      }
    }
    for (var usual : wanted.values().entrySet()) {
      String value = part.values().get(usual.getKey());
      if (value == null) {
        unchecked.add(part.name() + " " + usual.getKey());
      } else if (!Ascii.equalsIgnoreCase(value, usual.getValue())) {
        differences.add(Difference.of(part, usual.getKey(), value, usual.getValue()));
      }
    }
  }
}
