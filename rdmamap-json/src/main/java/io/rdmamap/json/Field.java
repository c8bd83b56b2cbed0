package io.rdmamap.json;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import java.math.BigInteger;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A place in a document that is being read. A missing key and {@code null} are alike. A wrong value
 * is refused with an {@link RdmaException} that gives its path.
 */
final class Field {
  private static final int EXCERPT = 60;

  private final JsonNode node;
  private final @Nullable Field parent;

  /** The key, or the index. */
  private final Object step;

  private Field(JsonNode node, @Nullable Field parent, Object step) {
    this.node = node;
    this.parent = parent;
    this.step = step;
  }

  /** Reads a whole document. */
  static <T> T read(JsonNode document, Class<T> type) {
    return type.cast(read(document, TypeFactory.defaultInstance().constructType(type)));
  }

  static Object read(JsonNode document, JavaType type) {
    try {
      return new Field(document, null, "").as(type);
    } catch (RdmaException e) {
      throw new RdmaException(
          "cannot read the JSON as " + type.getRawClass().getSimpleName() + ": " + e.getMessage(),
          e);
    }
  }

  /** Returns a member of this object. The members of an absent object are absent. */
  Field get(String key) {
    expect(node.isObject() || !isPresent(), "an object");
    return new Field(node.path(key), this, key);
  }

  boolean isPresent() {
    return !node.isMissingNode() && !node.isNull();
  }

  /** Returns this field, which must be present. */
  Field required() {
    expect(isPresent(), "a value");
    return this;
  }

  /** Applies a reader, and adds the path if a value's own checks refuse what was read. */
  <T> T as(Function<Field, T> reader) {
    try {
      return reader.apply(this);
    } catch (IllegalArgumentException e) {
      throw refusal(Ascii.truncate(String.valueOf(e.getMessage()), 4 * EXCERPT, "..."));
    }
  }

  <T> T as(Class<T> type) {
    return type.cast(as(TypeFactory.defaultInstance().constructType(type)));
  }

  /** Reads a type that has a form, an enum, or an optional, collection or map of those. */
  Object as(JavaType type) {
    Function<Field, ?> reader = Forms.reader(type);
    if (reader != null) {
      return as(reader);
    } else if (type.isEnumType()) {
      return oneOf(Arrays.asList(type.getRawClass().getEnumConstants()));
    }
    checkArgument(
        !Forms.covers(type.getRawClass()),
        "a %s can only be written",
        type.getRawClass().getSimpleName());
    checkArgument(type.hasGenericTypes(), "say which type stands for %s", type.toCanonical());
    JavaType content = type.containedType(type.containedTypeCount() - 1);
    Function<Field, Object> item = json -> json.as(content);
    if (type.hasRawClass(Optional.class)) {
      return optional(item);
    } else if (type.hasRawClass(ImmutableSortedSet.class)) {
      return ImmutableSortedSet.copyOf(list(item));
    } else if (type.isTypeOrSubTypeOf(Set.class)) {
      return ImmutableSet.copyOf(list(item));
    } else if (type.hasRawClass(ImmutableListMultimap.class)) {
      ImmutableListMultimap.Builder<String, Object> all = ImmutableListMultimap.builder();
      map(json -> json.list(item)).forEach(all::putAll);
      return all.build();
    } else if (!type.isMapLikeType()) {
      return mayBeNull(content) ? items(item) : list(item);
    }
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (String key : keys()) {
      Field name = new Field(TextNode.valueOf(key), this, key);
      entries.put(name.as(type.getKeyType()), get(key).as(item));
    }
    return type.isTypeOrSubTypeOf(SortedMap.class)
        ? ImmutableSortedMap.copyOf(entries)
        : ImmutableMap.copyOf(entries);
  }

  /** Returns whether {@code null} is how some value of a type is written. */
  static boolean mayBeNull(JavaType type) {
    return type.hasRawClass(Optional.class) || type.hasRawClass(Reading.class);
  }

  <T> Optional<T> optional(Function<Field, T> reader) {
    return isPresent() ? Optional.of(as(reader)) : Optional.empty();
  }

  String text() {
    expect(node.isTextual(), "a string");
    return node.textValue();
  }

  String textOr(String otherwise) {
    return isPresent() ? text() : otherwise;
  }

  /** Returns the value of this name. */
  <T> T oneOf(List<T> known) {
    String name = text();
    return known.stream()
        .filter(each -> each.toString().equals(name))
        .findFirst()
        .orElseThrow(() -> unexpected("one of " + known));
  }

  Instant instant() {
    try {
      return Instant.parse(text());
    } catch (DateTimeParseException e) {
      throw unexpected("a time such as 2026-01-31T12:00:00Z");
    }
  }

  /** Reads this object's {@code device} and {@code port}. */
  PortId portId() {
    return new PortId(get("device").text(), get("port").integer());
  }

  /** Reads this object's {@code problems}. */
  ImmutableList<Problem> problems() {
    return get("problems").list(Problem.class);
  }

  /** Returns {@code otherwise} for no name, or for one that a later release added. */
  <E extends Enum<E>> E constantOr(E otherwise) {
    return isPresent()
        ? Enums.getIfPresent(otherwise.getDeclaringClass(), text()).or(otherwise)
        : otherwise;
  }

  /** Returns false if absent. */
  boolean isTrue() {
    expect(node.isBoolean() || !isPresent(), "true or false");
    return node.booleanValue();
  }

  double number() {
    expect(node.isNumber(), "a number");
    return node.doubleValue();
  }

  int integer() {
    expect(isWhole() && node.canConvertToInt(), "a whole number of 32 bits");
    return node.intValue();
  }

  OptionalInt optionalInt() {
    return isPresent() ? OptionalInt.of(integer()) : OptionalInt.empty();
  }

  long signed() {
    expect(isWhole() && node.canConvertToLong(), "a whole number of 64 bits");
    return node.longValue();
  }

  long unsigned() {
    BigInteger value = isWhole() ? node.bigIntegerValue() : BigInteger.ONE.negate();
    expect(
        value.signum() >= 0 && value.bitLength() <= Long.SIZE, "an exact number from 0 to 2^64-1");
    return value.longValue();
  }

  /** Reads a number that may pass 64 bits, as a count of words does once it is in bytes. */
  BigInteger natural() {
    expect(isWhole() && node.bigIntegerValue().signum() >= 0, "an exact number from 0 up");
    return node.bigIntegerValue();
  }

  OptionalLong optionalUnsigned() {
    return isPresent() ? OptionalLong.of(unsigned()) : OptionalLong.empty();
  }

  /**
   * Some programs write 1 as 1.0. From 2^53 on, a double has been rounded, but a decimal has not.
   */
  private boolean isWhole() {
    double exactBelow = node.isBigDecimal() ? 0x1p80 : 0x1p53;
    return node.isIntegralNumber()
        || (Math.abs(node.doubleValue()) < exactBelow && node.canConvertToExactIntegral());
  }

  /** Reads an array; an absent one is empty. */
  <T> ImmutableList<T> list(Function<Field, T> reader) {
    return items(item -> reader.apply(item.required()));
  }

  private <T> ImmutableList<T> items(Function<Field, T> reader) {
    expect(node.isArray() || !isPresent(), "an array");
    ImmutableList.Builder<T> items = ImmutableList.builder();
    for (int i = 0; i < node.size(); i++) {
      items.add(new Field(node.get(i), this, i).as(reader));
    }
    return items.build();
  }

  <T> ImmutableList<T> list(Class<T> type) {
    return list(item -> item.as(type));
  }

  <T> ImmutableMap<String, T> map(Function<Field, T> reader) {
    return Maps.toMap(keys(), key -> get(key).as(reader));
  }

  /** Returns the keys of an object; an absent one has none. */
  ImmutableList<String> keys() {
    expect(node.isObject() || !isPresent(), "an object");
    return ImmutableList.copyOf(node.fieldNames());
  }

  /** Returns the exception for what is wrong here. */
  RdmaException refusal(String cause) {
    return new RdmaException(parent == null ? cause : path() + ": " + cause);
  }

  private void expect(boolean holds, String expected) {
    if (!holds) {
      throw unexpected(expected);
    }
  }

  private RdmaException unexpected(String expected) {
    if (node.isMissingNode()) {
      return new RdmaException(path() + " is missing");
    }
    String found =
        node.isContainerNode()
            ? node.isArray() ? "an array" : "an object"
            : Ascii.truncate(JsonText.line(node), EXCERPT, "...");
    return refusal("expected " + expected + ", but found " + found);
  }

  private String path() {
    if (parent == null) {
      return "";
    }
    String above = parent.path();
    return step instanceof String key
        ? above + (above.isEmpty() ? "" : ".") + Ascii.truncate(key, EXCERPT, "...")
        : above + "[" + step + "]";
  }
}
