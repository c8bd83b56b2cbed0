package io.rdmamap.netlink.internal.capture;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * One line of a capture's netlink section: a kind, then {@code key=value} words. Every method
 * throws {@link IllegalArgumentException} for what is missing or malformed.
 */
public final class SectionLine {
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  private final String kind;
  private final Map<String, String> fields = new HashMap<>();

  public SectionLine(String line) {
    List<String> words = WORDS.splitToList(line);
    kind = words.isEmpty() ? "" : words.get(0);
    for (String word : Iterables.skip(words, 1)) {
      int equals = word.indexOf('=');
      checkArgument(equals > 0, "expected key=value, not \"%s\"", word);
      fields.put(word.substring(0, equals), URLDecoder.decode(word.substring(equals + 1), UTF_8));
    }
  }

  public String kind() {
    return kind;
  }

  public Optional<String> optionalText(String key) {
    return Optional.ofNullable(fields.get(key));
  }

  public OptionalLong optionalUnsigned(String key) {
    return fields.containsKey(key) ? OptionalLong.of(unsigned(key)) : OptionalLong.empty();
  }

  public String text(String key) {
    return optionalText(key)
        .orElseThrow(() -> new IllegalArgumentException("the line has no " + key + "="));
  }

  public OptionalInt optional(String key) {
    return fields.containsKey(key) ? OptionalInt.of(number(key)) : OptionalInt.empty();
  }

  public int number(String key) {
    long value = unsigned(key);
    checkArgument(value >>> 31 == 0, "%s=%s is too large", key, text(key));
    return (int) value;
  }

  public long unsigned(String key) {
    try {
      return Long.parseUnsignedLong(text(key));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(key + " must be a number, not \"" + text(key) + "\"", e);
    }
  }
}
