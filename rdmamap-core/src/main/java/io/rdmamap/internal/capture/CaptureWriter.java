package io.rdmamap.internal.capture;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import io.rdmamap.device.NaturalOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Prints a capture, a line at a time. The same host always gives the same text, so two captures
 * diff well. Immutable.
 */
public final class CaptureWriter {
  private final List<String> head = new ArrayList<>();
  private final List<Entry> files;
  private final List<String> tail = new ArrayList<>();

  public CaptureWriter(
      List<String> comments, Collection<Entry> entries, Map<String, List<String>> sections) {
    head.add(CaptureFile.MAGIC + " " + CaptureFile.VERSION);
    for (String comment : comments) {
      String quoted = Escapes.quoted(comment);
      head.add("# " + quoted.substring(1, quoted.length() - 1));
    }
    heading(head, CaptureFile.FILES);
    List<Entry> sorted = withoutImpliedDirectories(entries);
    Comparator<String> folders = (a, b) -> a.equals(b) ? 0 : NaturalOrder.INSTANCE.compare(a, b);
    sorted.sort(
        Comparator.comparing(Entry::parent, folders)
            .thenComparing(Entry::name, NaturalOrder.INSTANCE));
    files = Ranges.fold(sorted);
    sections.forEach(
        (name, lines) -> {
          heading(tail, name);
          lines.forEach(line -> tail.add(Escapes.quoted(line)));
        });
    heading(tail, CaptureFile.END);
  }

  /** Returns the lines without their ends. A file's is made when it is asked for. */
  public Iterable<String> lines() {
    return Iterables.concat(head, Iterables.transform(files, CaptureWriter::line), tail);
  }

  public void writeTo(Appendable out) throws IOException {
    for (String line : lines()) {
      out.append(line).append('\n');
    }
  }

  public String text() {
    return Joiner.on('\n').appendTo(new StringBuilder(), lines()).append('\n').toString();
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

  private static String line(Entry entry) {
    StringBuilder out = new StringBuilder(entry.kind().keyword).append(' ');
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
    return out.toString();
  }

  private static void heading(List<String> lines, String name) {
    lines.add("");
    lines.add("[" + name + "]");
  }
}
