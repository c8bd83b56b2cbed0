package io.rdmamap.micrometer;

import com.google.common.base.CharMatcher;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.rdmamap.micrometer.Readout.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes samples in Prometheus's text format, under the names that Micrometer's registry gives. A
 * registry spends as long on that as the sample takes. Here all but the numbers is written once,
 * and again only when the series change. Thread-safe.
 */
final class PrometheusText {
  private static final Escaper HELP =
      Escapers.builder().addEscape('\\', "\\\\").addEscape('\n', "\\n").build();
  private static final Escaper LABEL =
      Escapers.builder()
          .addEscape('\\', "\\\\")
          .addEscape('\n', "\\n")
          .addEscape('"', "\\\"")
          .build();
  private static final CharMatcher NOT_IN_NAMES =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'))
          .negate();

  /** A row of a sample, and all the text between the value before and its own. */
  private record Line(int row, String start) {}

  private final Tags common;
  private List<Series> rows = List.of();
  private List<Line> lines = List.of();
  private @Nullable Readout written;
  private String text = "";

  PrometheusText(Tags common) {
    this.common = common;
  }

  /** Scrapers that share a sample share its text. */
  synchronized String of(Readout readout) {
    if (!readout.equals(written)) {
      if (!rows.equals(readout.rows())) {
        rows = readout.rows();
        lines = layOut();
      }
      text = fillIn(readout);
      written = readout;
    }
    return text;
  }

  private String fillIn(Readout readout) {
    StringBuilder out = new StringBuilder(text.length() + text.length() / 16);
    for (Line line : lines) {
      double value = readout.value(line.row);
      out.append(line.start);
      if (value == (long) value && value < Long.MAX_VALUE) {
        out.append((long) value);
      } else {
        out.append(value);
      }
      out.append('\n');
    }
    return out.toString();
  }

  private List<Line> layOut() {
    Map<String, Map<String, Integer>> byName = new TreeMap<>();
    for (int row = 0; row < rows.size(); row++) {
      Series series = rows.get(row);
      byName
          .computeIfAbsent(name(series.metric()), name -> new TreeMap<>())
          .put(labels(series), row);
    }
    List<Line> all = new ArrayList<>();
    byName.forEach(
        (name, named) -> {
          String heading = heading(name, rows.get(named.values().iterator().next()).metric());
          for (var each : named.entrySet()) {
            all.add(new Line(each.getValue(), heading + name + each.getKey() + " "));
            heading = "";
          }
        });
    return all;
  }

  private static String heading(String name, Metric metric) {
    String type = metric.isCounter() ? "counter" : "gauge";
    return "# HELP %s %s\n# TYPE %s %s\n"
        .formatted(name, HELP.escape(metric.description()), name, type);
  }

  private static String name(Metric metric) {
    String name = word(metric.toString());
    String unit = metric.unit();
    if (unit != null && !name.endsWith("_" + unit)) {
      name += "_" + unit;
    }
    return metric.isCounter() ? name + "_total" : name;
  }

  private String labels(Series series) {
    StringJoiner labels = new StringJoiner(",", "{", "}").setEmptyValue("");
    for (Tag tag : series.metric().tags(common, series.tagValues())) {
      labels.add(word(tag.getKey()) + "=\"" + LABEL.escape(tag.getValue()) + '"');
    }
    return labels.toString();
  }

  private static String word(String dotted) {
    String word = NOT_IN_NAMES.replaceFrom(dotted, '_');
    return word.isEmpty() || Character.isDigit(word.charAt(0)) ? "_" + word : word;
  }
}
