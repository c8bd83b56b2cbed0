package io.rdmamap.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the tables of what drivers do, which ship as text beside the classes that use them. */
public final class Tables {
  private Tables() {}

  /** Returns a table's lines, trimmed, without the blank ones and the comments. */
  public static List<String> rows(@Nullable InputStream resource) {
    try (InputStream in = requireNonNull(resource, "a table is missing from its jar")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(String::strip)
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
