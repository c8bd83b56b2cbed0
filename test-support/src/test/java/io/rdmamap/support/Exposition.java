package io.rdmamap.support;

import static java.util.stream.Collectors.toMap;

import java.util.Map;

/** Reads Prometheus's text format. */
public final class Exposition {
  private Exposition() {}

  /** Returns the value of each series, which is spelt as in the text. One that repeats fails. */
  public static Map<String, Double> samples(String text) {
    return text.lines()
        .filter(line -> !line.startsWith("#"))
        .collect(
            toMap(
                line -> line.substring(0, line.lastIndexOf(' ')),
                line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
  }
}
