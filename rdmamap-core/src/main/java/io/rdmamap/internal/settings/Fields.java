package io.rdmamap.internal.settings;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Parses the words of a line. Each method throws {@link IllegalArgumentException} with the cause.
 */
final class Fields {
  private static final Splitter BLANKS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  private Fields() {}

  static List<String> of(String line, int least) {
    List<String> fields = BLANKS.splitToList(line);
    checkArgument(fields.size() >= least, "expected %s fields, not \"%s\"", least, line);
    return fields;
  }

  static long count(String text) {
    Long value = Longs.tryParse(text);
    checkArgument(value != null && value >= 0, "expected a number, not \"%s\"", text);
    return value;
  }

  static OptionalLong optional(@Nullable Long value) {
    return value == null ? OptionalLong.empty() : OptionalLong.of(value);
  }
}
