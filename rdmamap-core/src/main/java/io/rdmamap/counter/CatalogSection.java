package io.rdmamap.counter;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.rdmamap.internal.text.Tables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rows of {@code catalog.txt} that hold for one group under one condition. */
record CatalogSection(
    CounterGroup group,
    Set<String> drivers,
    Set<String> signatures,
    Map<String, CounterInfo> rows) {
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
  private static final Splitter CELLS = Splitter.on('|').trimResults();

  boolean isSignedBy(Collection<String> names) {
    return !Collections.disjoint(signatures, names);
  }

  int countKnown(Collection<String> names) {
    return (int) names.stream().filter(rows::containsKey).count();
  }

  static ImmutableList<CatalogSection> load() {
    List<CatalogSection> sections = new ArrayList<>();
    for (String line : Tables.rows(CatalogSection.class.getResourceAsStream("catalog.txt"))) {
      if (line.startsWith("[")) {
        sections.add(heading(CELLS.splitToList(line.substring(1, line.length() - 1))));
      } else {
        List<String> cells = CELLS.splitToList(line);
        sections.get(sections.size() - 1).add(cells.get(0), cells.get(1), cells.get(2));
      }
    }
    return ImmutableList.copyOf(sections);
  }

  private static CatalogSection heading(List<String> cells) {
    for (CounterGroup group : CounterGroup.values()) {
      if (group.folder().equals(cells.get(0))) {
        return new CatalogSection(group, words(cells, 1), words(cells, 2), new HashMap<>());
      }
    }
    throw new IllegalStateException("no such group: " + cells);
  }

  private static Set<String> words(List<String> cells, int index) {
    return new HashSet<>(WORDS.splitToList(index < cells.size() ? cells.get(index) : ""));
  }

  /** Adds a row, expanding each list in braces in the name along with its twin in the text. */
  private void add(String name, String facts, String description) {
    if (!name.contains("{")) {
      CounterInfo.Builder info = CounterInfo.builder(group, name).description(description);
      for (String fact : WORDS.split(facts)) {
        apply(fact, info);
      }
      checkState(rows.put(name, info.build()) == null, "%s is listed twice", name);
      return;
    }
    List<String> names = expandFirst(name);
    List<String> descriptions = expandFirst(description);
    checkState(names.size() == descriptions.size(), "the lists of %s differ in length", name);
    for (int i = 0; i < names.size(); i++) {
      add(names.get(i), facts, descriptions.get(i));
    }
  }

  private static List<String> expandFirst(String text) {
    int open = text.indexOf('{');
    int close = text.indexOf('}');
    List<String> expanded = new ArrayList<>();
    for (String choice : Splitter.on(',').split(text.substring(open + 1, close))) {
      expanded.add(text.substring(0, open) + choice + text.substring(close + 1));
    }
    return expanded;
  }

  private static void apply(String fact, CounterInfo.Builder info) {
    String constant = Ascii.toUpperCase(fact).replace('-', '_');
    switch (fact) {
      case "4", "8", "16", "32", "64" -> info.exactWidth(Integer.parseInt(fact));
      case "32/64" -> info.ceiling(0xffff_ffffL);
      case "wraps" -> info.canWrap(true);
      case "link" -> info.countsWholeLink(true);
      case "gauge", "setting" -> info.kind(CounterInfo.Kind.valueOf(constant));
      case "traffic", "congestion" -> info.category(CounterInfo.Category.valueOf(constant));
      default -> {
        Symptom symptom = Enums.getIfPresent(Symptom.class, constant).orNull();
        if (symptom != null) {
          info.symptom(symptom).category(symptom.category());
        } else {
          info.unit(CounterInfo.Unit.valueOf(constant));
        }
      }
    }
  }
}
