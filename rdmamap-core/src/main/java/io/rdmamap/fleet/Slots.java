package io.rdmamap.fleet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The places that the parts of one kind of node take, each known by the first part seen there. */
final class Slots {
  static final int NONE = -1;

  /** A slot that is known only by a name, as one may be in a typed profile, takes any part. */
  private static final String ANY = "any";

  /**
   * The ways to recognise a part, the surest first. Addresses differ between equal hosts where an
   * extra disk shifts the bus numbers, or a hypervisor makes them up. A shift can give a card the
   * address of its neighbour, so an address alone comes after a model and a name.
   */
  private static final List<Function<Part, @Nullable String>> KEYS =
      List.of(
          part ->
              part.slot().isEmpty() || part.model() == null
                  ? null
                  : part.model() + " at " + part.slot(),
          part -> part.model() == null ? null : part.model() + " as " + part.name(),
          part -> part.slot().isEmpty() ? null : "at " + part.slot(),
          part -> part.model() == null ? null : "design " + part.design(),
          part -> "as " + part.name(),
          part -> ANY);

  private static final int BY_ADDRESS = 0;
  private static final int BY_NAME = 1;
  private static final List<Function<Part, @Nullable String>> NAMES_FIRST =
      KEYS.subList(BY_NAME, KEYS.size());

  private final List<Part> parts = new ArrayList<>();
  private final ListMultimap<String, Integer> byKey = ArrayListMultimap.create();

  Slots(HostProfile first) {
    first.parts().forEach(this::add);
  }

  int size() {
    return parts.size();
  }

  Part get(int slot) {
    return parts.get(slot);
  }

  int add(Part part) {
    for (var way : KEYS) {
      String key = way.apply(part);
      if (key != null && (!key.equals(ANY) || (part.slot().isEmpty() && part.model() == null))) {
        byKey.put(part.type() + key, parts.size());
      }
    }
    parts.add(part);
    return parts.size() - 1;
  }

  /** Returns the slot of each of a host's parts, or {@link #NONE}. No slot is given twice. */
  int[] find(HostProfile host) {
    // Among equal cards, a shift leaves the last address unknown and every name in place.
    return find(host, known(host, BY_NAME) > known(host, BY_ADDRESS) ? NAMES_FIRST : KEYS);
  }

  private long known(HostProfile host, int way) {
    return host.parts().stream()
        .filter(part -> byKey.containsKey(part.type() + String.valueOf(KEYS.get(way).apply(part))))
        .count();
  }

  private int[] find(HostProfile host, List<Function<Part, @Nullable String>> ways) {
    int[] found = new int[host.parts().size()];
    Arrays.fill(found, NONE);
    BitSet taken = new BitSet();
    for (var way : ways) {
      Map<String, Iterator<Integer>> untried = new HashMap<>();
      for (int i = 0; i < found.length; i++) {
        Part part = host.parts().get(i);
        String key = found[i] == NONE ? way.apply(part) : null;
        if (key == null) {
          continue;
        }
        var slots = untried.computeIfAbsent(part.type() + key, k -> byKey.get(k).iterator());
        while (found[i] == NONE && slots.hasNext()) {
          int slot = slots.next();
          if (!taken.get(slot)) {
            taken.set(slot);
            found[i] = slot;
          }
        }
      }
    }
    return found;
  }
}
