package io.rdmamap.cli.internal.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.rdmamap.json.RdmaModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts the library's values into a command's own JSON. {@link RdmaModule} spells them. */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new RdmaModule())
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
          .build();

  private Json() {}

  /** Returns an object of keys and values in turn, in which an empty optional is null. */
  public static Map<String, Object> object(Object... keysAndValues) {
    return with(new LinkedHashMap<>(), keysAndValues);
  }

  /** Adds keys and values to an object, and returns it. */
  public static Map<String, Object> with(Map<String, Object> object, Object... keysAndValues) {
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], unwrap(keysAndValues[i + 1]));
    }
    return object;
  }

  /** Adds the keys of the second object to the first, and returns that. */
  public static Map<String, Object> merge(Map<String, Object> first, Map<String, Object> second) {
    first.putAll(second);
    return first;
  }

  public static <T> List<Object> array(Iterable<T> items, Function<? super T, ?> toJson) {
    return Lists.newArrayList(Iterables.transform(items, toJson::apply));
  }

  /** Returns the JSON of one of the library's values, to add to. */
  public static ObjectNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  /** As {@link #tree}, with a time before the value's own keys. */
  public static ObjectNode timed(Object value, String time) {
    return MAPPER.createObjectNode().put("time", time).setAll(tree(value));
  }

  static void write(Object value, boolean indented, Writer out) {
    ObjectWriter writer = indented ? MAPPER.writerWithDefaultPrettyPrinter() : MAPPER.writer();
    try {
      writer.writeValue(out, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Object unwrap(Object value) {
    if (value instanceof OptionalInt number) {
      return number.isPresent() ? number.getAsInt() : null;
    }
    return value instanceof Optional<?> optional ? optional.map(Json::unwrap).orElse(null) : value;
  }
}
