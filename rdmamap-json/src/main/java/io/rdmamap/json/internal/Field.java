package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.RdmaException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A place in a document that is being read. A missing key and {@code null} are alike. A wrong value
 * is refused with an {@link RdmaException} that gives its path.
 */
public final class Field {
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

  /** Returns the top of a document. */
  public static Field root(JsonNode document) {
    return new Field(document, null, "");
  }

  /** Returns a member of this object. The members of an absent object are absent. */
  public Field get(String key) {
    expect(node.isObject() || !isPresent(), "an object");
    return new Field(node.path(key), this, key);
  }

  public boolean isPresent() {
    return !node.isMissingNode() && !node.isNull();
  }

  /** Returns this field, which must be present. */
  public Field required() {
    expect(isPresent(), "a value");
    return this;
  }

  /** Applies a reader, and adds the path if a value's own checks refuse what was read. */
  public <T> T as(Function<Field, T> reader) {
    try {
      return reader.apply(this);
    } catch (IllegalArgumentException e) {
      throw refusal(Ascii.truncate(String.valueOf(e.getMessage()), 4 * EXCERPT, "..."));
    }
  }

  public <T> Optional<T> optional(Function<Field, T> reader) {
    return isPresent() ? Optional.of(as(reader)) : Optional.empty();
  }

  public String text() {
    expect(node.isTextual(), "a string");
    return node.textValue();
  }

  /** Parses a string. */
  public <T> T text(Function<String, T> parser) {
    return as(field -> parser.apply(field.text()));
  }

  public @Nullable String textOrNull() {
    return isPresent() ? text() : null;
  }

  public <T> @Nullable T textOrNull(Function<String, T> parser) {
    return isPresent() ? text(parser) : null;
  }

  /** Returns the constant of this name. */
  public <E extends Enum<E>> E constant(Class<E> type) {
    E constant = Enums.getIfPresent(type, text()).orNull();
    if (constant == null) {
      throw unexpected("one of " + Arrays.toString(type.getEnumConstants()));
    }
    return constant;
  }

  /** Returns {@code otherwise} for no name, or for one that a later release added. */
  public <E extends Enum<E>> E constantOr(E otherwise) {
    return isPresent()
        ? Enums.getIfPresent(otherwise.getDeclaringClass(), text()).or(otherwise)
        : otherwise;
  }

  /** Returns false if absent. */
  public boolean isTrue() {
    expect(node.isBoolean() || !isPresent(), "true or false");
    return node.booleanValue();
  }

  public int integer() {
    expect(isWhole() && node.canConvertToInt(), "a whole number of 32 bits");
    return node.intValue();
  }

  public OptionalInt optionalInt() {
    return isPresent() ? OptionalInt.of(integer()) : OptionalInt.empty();
  }

  public long signed() {
    expect(isWhole() && node.canConvertToLong(), "a whole number of 64 bits");
    return node.longValue();
  }

  public long unsigned() {
    BigInteger value = isWhole() ? node.bigIntegerValue() : BigInteger.ONE.negate();
    expect(
        value.signum() >= 0 && value.bitLength() <= Long.SIZE, "an exact number from 0 to 2^64-1");
    return value.longValue();
  }

  public OptionalLong optionalUnsigned() {
    return isPresent() ? OptionalLong.of(unsigned()) : OptionalLong.empty();
  }

  /** Some programs write 1 as 1.0. From 2^53 on, such a program has rounded the number. */
  private boolean isWhole() {
    return node.isIntegralNumber()
        || (node.canConvertToExactIntegral() && Math.abs(node.doubleValue()) < 0x1p53);
  }

  /** Reads an array; an absent one is empty. */
  public <T> ImmutableList<T> list(Function<Field, T> reader) {
    expect(node.isArray() || !isPresent(), "an array");
    ImmutableList.Builder<T> items = ImmutableList.builder();
    for (int i = 0; i < node.size(); i++) {
      items.add(new Field(node.get(i), this, i).required().as(reader));
    }
    return items.build();
  }

  /** Returns the keys of an object; an absent one has none. */
  public ImmutableList<String> keys() {
    expect(node.isObject() || !isPresent(), "an object");
    return ImmutableList.copyOf(node.fieldNames());
  }

  /** Returns the exception for what is wrong here. */
  public RdmaException refusal(String cause) {
    return new RdmaException(parent == null ? cause : path() + ": " + cause);
  }

  private void expect(boolean holds, String expected) {
    if (!holds) {
      throw unexpected(expected);
    }
  }

  RdmaException unexpected(String expected) {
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
