package io.rdmamap.internal.capture;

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
    Ranges.fold(sorted).forEach(entry -> line(out, entry));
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

  private static void line(StringBuilder out, Entry entry) {
    out.append(entry.kind().keyword).append(' ');
    if (entry.count() == 1) {
      out.append(Escapes.path(entry.path()));
    } else {
      out.append(Escapes.path(entry.parent()));
      int last = Integer.parseInt(entry.name()) + entry.count() - 1;
      out.append("/{").append(entry.name()).append("..").append(last).append('}');
    }
    if (entry.kind().hasText) {
      out.append(' ').append(Escapes.quoted(entry.text()));
    }
    out.append('\n');
  }

  private static void heading(StringBuilder out, String name) {
    out.append("\n[").append(name).append("]\n");
  }
}
