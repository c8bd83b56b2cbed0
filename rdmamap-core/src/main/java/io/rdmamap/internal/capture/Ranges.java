package io.rdmamap.internal.capture;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;

/** Folds numbered files that are alike, such as a table's empty slots, into one entry. */
final class Ranges {
  /** A table's used slots are few, and keep a line each. */
  private static final int SHORTEST = 4;

  private Ranges() {}

  /** Folds neighbours, of which some may be ranges already. */
  static List<Entry> fold(List<Entry> inNaturalOrder) {
    List<Entry> folded = new ArrayList<>();
    for (int start = 0, end; start < inNaturalOrder.size(); start = end) {
      Entry first = inNaturalOrder.get(start);
      int count = first.count();
      for (end = start + 1; end < inNaturalOrder.size(); end++) {
        Entry next = inNaturalOrder.get(end);
        if (!follows(first, count, next)) {
          break;
        }
        count += next.count();
      }
      if (count < SHORTEST) {
        folded.addAll(inNaturalOrder.subList(start, end));
      } else {
        folded.add(new Entry(first.kind(), first.parent(), first.name(), first.text(), count));
      }
    }
    return folded;
  }

  private static boolean follows(Entry first, int count, Entry next) {
    if (next.kind() != first.kind() || !next.text().equals(first.text())) {
      return false;
    }
    String name = first.name();
    Integer number = name.length() > 6 ? null : Ints.tryParse(name);
    return number != null
        && number >= 0
        && number.toString().equals(name)
        && next.parent().equals(first.parent())
        && next.name().equals(Integer.toString(number + count));
  }
}
