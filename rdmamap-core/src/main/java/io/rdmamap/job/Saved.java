package io.rdmamap.job;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The text of a saved lease: Java properties, with a checksum that shows one that was cut short.
 */
final class Saved {
  private static final String FORMAT = "rdmamap.lease";
  private static final String CHECKSUM = "checksum";
  private static final int LONGEST = 16 << 20;

  private final SortedMap<String, String> entries;
  private final String prefix;

  Saved() {
    this(new TreeMap<>(Map.of(FORMAT, "1")), "");
  }

  private Saved(SortedMap<String, String> entries, String prefix) {
    this.entries = entries;
    this.prefix = prefix;
  }

  static Saved parse(String text) {
    checkArgument(text.length() <= LONGEST, "a saved lease has at most %s characters", LONGEST);
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException("this is no saved lease: " + e.getMessage(), e);
    }
    // The first line is a comment, but for a byte order mark before it.
    SortedMap<String, String> entries =
        new TreeMap<>(
            Maps.filterKeys(Maps.fromProperties(properties), key -> !key.contains("\uFEFF")));
    String format = entries.get(FORMAT);
    checkArgument(format != null, "this is no saved lease, or not all of one");
    checkArgument(format.equals("1"), "a later release saved this lease, in the format %s", format);
    String given = entries.remove(CHECKSUM);
    checkArgument(checksum(entries).equals(given), "the saved lease was cut short or changed");
    return new Saved(entries, "");
  }

  private static String checksum(SortedMap<String, String> entries) {
    return Hashing.crc32().hashString(entries.toString(), StandardCharsets.UTF_8).toString();
  }

  /** Returns a view of the keys that start with a name. */
  Saved under(String name) {
    return new Saved(entries, prefix + name + "/");
  }

  void put(String key, Object value) {
    entries.put(prefix + key, value.toString());
  }

  String get(String key) {
    return entries.getOrDefault(prefix + key, "");
  }

  /** The items must have no line break. */
  void putList(String key, Collection<?> items) {
    put(key, Joiner.on('\n').join(items));
  }

  <T> ImmutableList<T> list(String key, Function<String, T> parser) {
    return Splitter.on('\n').omitEmptyStrings().splitToList(get(key)).stream()
        .map(parser)
        .collect(toImmutableList());
  }

  Map<String, String> asMap() {
    Map<String, String> found = new TreeMap<>();
    entries
        .subMap(prefix, prefix + Character.MAX_VALUE)
        .forEach((key, value) -> found.put(key.substring(prefix.length()), value));
    return found;
  }

  @Override
  public String toString() {
    Properties properties = new Properties();
    properties.putAll(entries);
    properties.setProperty(CHECKSUM, checksum(entries));
    StringWriter text = new StringWriter();
    try {
      properties.store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
