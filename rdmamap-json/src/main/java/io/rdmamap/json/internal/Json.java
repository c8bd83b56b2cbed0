package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.UnsignedLong;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import java.math.BigInteger;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds JSON in which an unknown value is null and every integer is exact. */
public final class Json {
  /** The name of each open set's member for what is absent or unreadable. */
  static final String UNKNOWN = "UNKNOWN";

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
    return array(problems, ProblemJson::of);
  }

  static List<Problem> readProblems(Field owner) {
    return owner.get("problems").list(ProblemJson::read);
  }

  static PortId readPortId(Field owner) {
    return new PortId(owner.get("device").text(), owner.get("port").integer());
  }

  /** Adds the keys of the others to the first. */
  public static ObjectNode merge(ObjectNode first, ObjectNode... others) {
    for (ObjectNode other : others) {
      first.setAll(other);
    }
    return first;
  }

  /** Returns an open name, or nothing in place of its set's {@code UNKNOWN}. */
  public static <T> Optional<T> known(T name, T unknown) {
    return name.equals(unknown) ? Optional.empty() : Optional.of(name);
  }

  static double seconds(Duration duration) {
    return duration.toNanos() / 1e9;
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
    } else if (number instanceof Integer small) {
      return NODES.numberNode(small);
    }
    // No quantity here is negative, so a long with its top bit set is a large unsigned one.
    return NODES.numberNode(
        number instanceof Long bits
            ? UnsignedLong.fromLongBits(bits).bigIntegerValue()
            : new BigInteger(number.toString()));
  }
}
