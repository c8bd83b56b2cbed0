package io.rdmamap.cli.internal.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.UnsignedLong;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Collection;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds JSON in which an unknown value is null and every integer is exact. */
public final class Json {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Json() {}

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  /** Returns an object of keys and values in turn; see {@link #value}. */
  public static ObjectNode object(Object... keysAndValues) {
    ObjectNode object = object();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.set((String) keysAndValues[i], value(keysAndValues[i + 1]));
    }
    return object;
  }

  public static <T> ArrayNode array(Iterable<T> items, Function<? super T, ?> toJson) {
    ArrayNode array = NODES.arrayNode();
    items.forEach(item -> array.add(value(toJson.apply(item))));
    return array;
  }

  public static ArrayNode problems(Iterable<Problem> problems) {
    return array(problems, problem -> object("path", problem.path(), "message", problem.message()));
  }

  /** Converts numbers, optionals, readings and collections; anything else becomes its text. */
  public static JsonNode value(@Nullable Object value) {
    if (value == null) {
      return NODES.nullNode();
    } else if (value instanceof JsonNode node) {
      return node;
    } else if (value instanceof Optional<?> optional) {
      return value(optional.orElse(null));
    } else if (value instanceof OptionalInt number) {
      return value(number.stream().boxed().findFirst());
    } else if (value instanceof OptionalLong number) {
      return value(number.stream().boxed().findFirst());
    } else if (value instanceof OptionalDouble number) {
      return value(number.stream().boxed().findFirst());
    } else if (value instanceof Reading reading) {
      return value(reading.value());
    } else if (value instanceof Collection<?> items) {
      return array(items, item -> item);
    } else if (value instanceof InetAddress address) {
      return NODES.textNode(InetAddresses.toAddrString(address));
    } else if (value instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    }
    return value instanceof Number number ? number(number) : NODES.textNode(value.toString());
  }

  private static JsonNode number(Number number) {
    if (number instanceof Double real) {
      return Double.isFinite(real) ? NODES.numberNode(real) : NODES.nullNode();
    }
    // No quantity here is negative, so a long with its top bit set is a large unsigned one.
    return NODES.numberNode(
        number instanceof Long bits
            ? UnsignedLong.fromLongBits(bits).bigIntegerValue()
            : new BigInteger(number.toString()));
  }
}
