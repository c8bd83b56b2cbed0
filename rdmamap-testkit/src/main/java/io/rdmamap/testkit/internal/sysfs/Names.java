package io.rdmamap.testkit.internal.sysfs;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;

/** Refuses names that the kernel would refuse. */
public final class Names {
  private Names() {}

  public static String device(String name) {
    return check("device", name, 63, CharMatcher.anyOf("/\0"));
  }

  public static String netdev(String name) {
    return check("netdev", name, 15, CharMatcher.anyOf("/:\0").or(CharMatcher.whitespace()));
  }

  public static String driver(String name) {
    return check("driver", name, 63, CharMatcher.anyOf("/\0"));
  }

  private static String check(String kind, String name, int maxBytes, CharMatcher forbidden) {
    int length = name.getBytes(UTF_8).length;
    checkArgument(
        length >= 1 && length <= maxBytes,
        "the %s name \"%s\" must have 1 to %s bytes",
        kind,
        name,
        maxBytes);
    checkArgument(
        forbidden.matchesNoneOf(name) && !name.equals(".") && !name.equals(".."),
        "the kernel does not allow \"%s\" as a %s name",
        name,
        kind);
    return name;
  }

  /** Returns a path without its leading slash. */
  public static String path(String path) {
    List<String> parts = Splitter.on('/').omitEmptyStrings().splitToList(path);
    checkArgument(
        !parts.isEmpty() && !parts.contains("..") && !parts.contains("."),
        "\"%s\" must name a file, without . or ..",
        path);
    return String.join("/", parts);
  }
}
