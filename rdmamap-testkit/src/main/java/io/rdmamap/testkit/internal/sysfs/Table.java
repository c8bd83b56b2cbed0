package io.rdmamap.testkit.internal.sysfs;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A file of facts about drivers, among this package's resources. */
public final class Table {
  private final Properties rows = new Properties();

  public Table(String name) {
    try (InputStream in = Table.class.getResourceAsStream(name + ".properties")) {
      rows.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Nullable String get(String key) {
    return rows.getProperty(key);
  }

  /** Returns a row's words; none if there is no such row. */
  public List<String> words(String key) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(rows.getProperty(key, ""));
  }
}
