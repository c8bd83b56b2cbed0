package io.rdmamap.internal.capture;

import io.rdmamap.internal.fs.Text;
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
      end = start + 1;
      while (end < inNaturalOrder.size() && follows(first, count, inNaturalOrder.get(end))) {
        count += inNaturalOrder.get(end++).count();
      }
      if (count < SHORTEST) {
        folded.add(first);
        end = start + 1;
      } else {
        folded.add(new Entry(first.kind(), first.parent(), first.name(), first.text(), count));
      }
    }
    return folded;
  }

  private static boolean follows(Entry first, int count, Entry next) {
    int number = Text.index(first.name());
    return number >= 0
        && Text.index(next.name()) == number + count
        && next.kind() == first.kind()
        && next.text().equals(first.text())
        && next.parent().equals(first.parent());
  }
}
