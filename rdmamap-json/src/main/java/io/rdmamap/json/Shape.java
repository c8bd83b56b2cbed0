package io.rdmamap.json;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.type.TypeBindings;
import io.rdmamap.device.PortId;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A record as an object. Jackson finds its components, and each is a key of the same name unless
 * this is told otherwise. So a new component needs no code here.
 */
final class Shape<T> {
  private static final ObjectMapper JACKSON = new ObjectMapper();

  private static final ClassValue<List<BeanPropertyDefinition>> PROPERTIES =
      new ClassValue<>() {
        @Override
        protected List<BeanPropertyDefinition> computeValue(Class<?> type) {
          return JACKSON
              .getDeserializationConfig()
              .introspect(JACKSON.constructType(type))
              .findProperties();
        }
      };

  private final Class<T> type;
  private final Map<String, String> keys = new HashMap<>();
  private final Map<String, Function<T, Keys>> writers = new HashMap<>();
  private final Map<String, Function<Field, ?>> readers = new HashMap<>();

  Shape(Class<T> type) {
    this.type = type;
  }

  Class<T> type() {
    return type;
  }

  Shape<T> rename(String component, String key) {
    keys.put(component, key);
    return this;
  }

  /** Writes a component as these keys, and reads it from the whole object. */
  Shape<T> custom(String component, Function<T, Keys> writer, Function<Field, ?> reader) {
    writers.put(component, writer);
    return reading(component, reader);
  }

  /** Reads a component from the whole object. */
  Shape<T> reading(String component, Function<Field, ?> reader) {
    readers.put(component, reader);
    return this;
  }

  /** Writes the component {@code portId} as {@code device} and {@code port}. */
  Shape<T> portId(Function<T, PortId> id) {
    return custom("portId", id.andThen(Keys::of), Field::portId);
  }

  /** As {@link #portId}, if the record has such a component. */
  Shape<T> withPortId() {
    for (BeanPropertyDefinition component : components()) {
      if (component.getName().equals("portId") && component.getRawPrimaryType() == PortId.class) {
        portId(value -> (PortId) component.getGetter().getValue(value));
      }
    }
    return this;
  }

  Keys write(T value) {
    Keys json = new Keys();
    for (BeanPropertyDefinition component : components()) {
      Function<T, Keys> writer = writers.get(component.getName());
      json.and(
          writer != null
              ? writer.apply(value)
              : Keys.of(key(component), component.getGetter().getValue(value)));
    }
    return json;
  }

  T read(Field json) {
    return read(json, TypeBindings.emptyBindings());
  }

  /** Reads a generic record, given what its type parameters stand for. */
  T read(Field json, TypeBindings parameters) {
    List<BeanPropertyDefinition> components = components();
    Object[] values =
        components.stream().map(component -> read(json, component, parameters)).toArray();
    try {
      return type.cast(components.get(0).getConstructorParameter().getOwner().call(values));
    } catch (Exception e) {
      throw refused(e);
    }
  }

  private Object read(Field json, BeanPropertyDefinition component, TypeBindings parameters) {
    Type declared = component.getGetter().getAnnotated().getGenericReturnType();
    Function<Field, ?> reader = readers.get(component.getName());
    return reader != null
        ? reader.apply(json)
        : json.get(key(component))
            .as(JACKSON.getTypeFactory().resolveMemberType(declared, parameters));
  }

  private List<BeanPropertyDefinition> components() {
    return PROPERTIES.get(type).stream()
        .filter(BeanPropertyDefinition::hasConstructorParameter)
        .toList();
  }

  private String key(BeanPropertyDefinition component) {
    return keys.getOrDefault(component.getName(), component.getName());
  }

  /** Returns what a value's own checks threw. */
  private static RuntimeException refused(Exception e) {
    return e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
  }
}
