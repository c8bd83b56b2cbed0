package io.rdmamap.json;

import io.rdmamap.device.PortId;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object that is being written, with its keys in order. */
final class Keys {
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

  static Keys of(String key, @Nullable Object value) {
    return new Keys().and(key, value);
  }

  static Keys of(PortId id) {
    return of("device", id.device()).and("port", id.number());
  }

  Keys and(String key, @Nullable Object value) {
    values.put(key, value);
    return this;
  }

  Keys and(Keys others) {
    values.putAll(others.values);
    return this;
  }

  Keys without(String key) {
    values.remove(key);
    return this;
  }

  Map<String, @Nullable Object> asMap() {
    return values;
  }
}
