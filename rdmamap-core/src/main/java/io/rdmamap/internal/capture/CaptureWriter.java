package io.rdmamap.internal.capture;

import com.google.common.primitives.Ints;
import io.rdmamap.device.NaturalOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Prints a capture. The same host always gives the same text, so two captures diff well. */
public final class CaptureWriter {
  /** A table's used slots are few, and keep a line each. */
  private static final int SHORTEST_RANGE = 4;

  private CaptureWriter() {}

  public static String text(
      List<String> comments, Collection<Entry> entries, Map<String, List<String>> sections) {
    StringBuilder out = new StringBuilder(CaptureFile.MAGIC + " " + CaptureFile.VERSION + "\n");
    for (String comment : comments) {
      String quoted = Escapes.quoted(comment);
      out.append("# ").append(quoted, 1, quoted.length() - 1).append('\n');
    }
    heading(out, CaptureFile.FILES);
    List<Entry> sorted = withoutImpliedDirectories(entries);
    sorted.sort(
        Comparator.comparing(Entry::parent, NaturalOrder.INSTANCE)
            .thenComparing(Entry::name, NaturalOrder.INSTANCE));
    for (int i = 0; i < sorted.size(); ) {
      int run = runLength(sorted, i);
      line(out, sorted.get(i), sorted.get(i + run - 1));
      i += run;
    }
    sections.forEach(
        (name, lines) -> {
          heading(out, name);
          lines.forEach(line -> out.append(Escapes.quoted(line)).append('\n'));
        });
    heading(out, CaptureFile.END);
    return out.toString();
  }

  private static List<Entry> withoutImpliedDirectories(Collection<Entry> entries) {
    Set<String> parents = new HashSet<>();
    for (Entry entry : entries) {
      String parent = entry.parent();
      while (!parent.isEmpty() && parents.add(parent)) {
        parent = Entry.parentOf(parent);
      }
    }
    List<Entry> needed = new ArrayList<>(entries);
    needed.removeIf(e -> e.kind() == Entry.Kind.DIRECTORY && parents.contains(e.path()));
    return needed;
  }

  private static int runLength(List<Entry> entries, int start) {
    Entry first = entries.get(start);
    Integer number = first.name().length() > 6 ? null : Ints.tryParse(first.name());
    if (number == null || number < 0 || !number.toString().equals(first.name())) {
      return 1;
    }
    int run = 1;
    while (start + run < entries.size()
        && entries
            .get(start + run)
            .equals(new Entry(first.kind(), first.parent() + "/" + (number + run), first.text()))) {
      run++;
    }
    return run < SHORTEST_RANGE ? 1 : run;
  }

  private static void line(StringBuilder out, Entry first, Entry last) {
    out.append(first.kind().keyword).append(' ');
    if (first.equals(last)) {
      out.append(Escapes.path(first.path()));
    } else {
      out.append(Escapes.path(first.parent()));
      out.append("/{").append(first.name()).append("..").append(last.name()).append('}');
    }
    if (first.kind().hasText) {
      out.append(' ').append(Escapes.quoted(first.text()));
    }
    out.append('\n');
  }

  private static void heading(StringBuilder out, String name) {
    out.append("\n[").append(name).append("]\n");
  }
}
