package io.rdmamap.fleet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Maps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One RDMA device or GPU of a profile.
 *
 * @param name what its host calls it; for reports, and never compared
 * @param slot its PCI address, or empty if it has none; for finding its like, and never compared
 * @param values what is known of it. A property that is absent was not read, and equals anything.
 */
record Part(Type type, String name, String slot, ImmutableMap<Property, String> values) {
  // Most devices of a fleet are equal, so a profile costs little more than its names.
  private static final Interner<ImmutableMap<Property, String>> VALUES =
      Interners.newWeakInterner();

  enum Type {
    DEVICE,
    GPU
  }

  Part {
    values = VALUES.intern(values);
  }

  Part with(Map<Property, String> others) {
    return new Part(type, name, slot, ImmutableMap.copyOf(others));
  }

  @Nullable String model() {
    return values.get(Property.MODEL);
  }

  /** Returns the numbers of the ports of which something is known. */
  ImmutableSet<Integer> ports() {
    return values.keySet().stream()
        .flatMap(property -> property.port().stream().boxed())
        .collect(ImmutableSet.toImmutableSet());
  }

  /** The functions of one card differ only after the dot. */
  String card() {
    return slot.isEmpty() ? name : slot.substring(0, slot.lastIndexOf('.'));
  }

  /** Returns the values that say what the part is for, rather than how it is doing. */
  ImmutableMap<Property, String> design() {
    return ImmutableMap.copyOf(Maps.filterKeys(values, Property::isDesign));
  }

  boolean hasDesignOf(Part other) {
    return Maps.difference(design(), other.values).entriesDiffering().isEmpty();
  }
}
