package io.rdmamap.it.json;

import com.google.common.collect.Maps;
import io.rdmamap.counter.CounterSet;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Takes values apart, field by field. That sees what {@code equals} ignores, and which properties
 * the samples never exercise.
 */
final class Anatomy {
  private final Map<String, Set<Integer>> variety = new TreeMap<>();

  /** Returns the value as nested lists and maps. */
  Object of(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.map(this::of);
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(this::of).toList();
    } else if (value instanceof Map<?, ?> map) {
      return new HashMap<>(Maps.transformValues(map, this::of));
    } else if (value instanceof CounterSet set) {
      return of(List.of(set.group(), set.whyEmpty(), set.counters()));
    } else if (value instanceof Enum || isOpenName(value)) {
      return value;
    } else if (value instanceof Path
        || !value.getClass().getName().matches("io\\.rdmamap\\.(?!testkit).*")) {
      // A root or a file key travels as its text.
      return value.toString();
    }
    Map<String, Object> parts = new TreeMap<>();
    for (Field field : value.getClass().getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers())) {
        Object part = of(Optional.ofNullable(get(field, value)));
        parts.put(field.getName(), part);
        String owner = value.getClass().getSimpleName().replace("AutoValue_", "");
        variety
            .computeIfAbsent(owner + "." + field.getName(), name -> new HashSet<>())
            .add(part.hashCode());
      }
    }
    return parts;
  }

  /** Returns the properties that had one value in everything that was taken apart. */
  Set<String> constantProperties() {
    return Maps.filterValues(variety, values -> values.size() == 1).keySet();
  }

  private static boolean isOpenName(Object value) {
    return value.getClass().getSuperclass().getSimpleName().matches("OpenName|KernelCode");
  }

  private static Object get(Field field, Object owner) {
    try {
      field.setAccessible(true);
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }
}
