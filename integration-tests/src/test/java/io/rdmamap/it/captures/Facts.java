package io.rdmamap.it.captures;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;

/** What is known of a host, as flat text such as {@code mlx5_0/1/state=ACTIVE}, to compare. */
final class Facts {
  static final String UNAVAILABLE = "unavailable";

  private final Map<String, String> all;
  private final String prefix;

  Facts() {
    this(new TreeMap<>(), "");
  }

  private Facts(Map<String, String> all, String prefix) {
    this.all = all;
    this.prefix = prefix;
  }

  /** Records that something exists, and returns the place for facts about it. */
  Facts about(Object name) {
    put(name, "exists");
    return new Facts(all, prefix + name + "/");
  }

  /** Records a value, unless it is absent. */
  Facts put(Object key, Object value) {
    if (value instanceof Optional<?> optional) {
      optional.ifPresent(present -> put(key, present));
    } else if (value instanceof OptionalInt number) {
      number.ifPresent(present -> put(key, present));
    } else if (value instanceof OptionalLong number) {
      number.ifPresent(present -> put(key, present));
    } else if (value instanceof JsonNode node) {
      put(key, node.isNull() ? null : node.asText());
    } else if (value != null) {
      all.put(prefix + key, value.toString());
    }
    return this;
  }

  Map<String, String> asMap() {
    return all;
  }
}
