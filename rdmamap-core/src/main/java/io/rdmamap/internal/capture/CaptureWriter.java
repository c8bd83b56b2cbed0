package io.rdmamap.internal.capture;

import com.google.common.base.CharMatcher;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.name.NaturalOrder;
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
  private static final CharMatcher SLASH = CharMatcher.is('/');

  private final StringBuilder head = new StringBuilder();
  private final List<Entry> files;
  private final StringBuilder tail = new StringBuilder();
  private final int folders;

  public CaptureWriter(
      List<String> comments, Collection<Entry> entries, Map<String, List<String>> sections) {
    head.append(CaptureFile.MAGIC + " " + CaptureFile.VERSION + "\n");
    for (String comment : comments) {
      String quoted = Escapes.quoted(comment);
      head.append("# ").append(quoted, 1, quoted.length() - 1).append('\n');
    }
    head.append(heading(CaptureFile.FILES));
    Set<String> parents = parentsOf(entries);
    folders = parents.size();
    List<Entry> sorted = new ArrayList<>(entries);
    sorted.removeIf(e -> e.kind() == Entry.Kind.DIRECTORY && parents.contains(e.path()));
    Comparator<String> byFolder = (a, b) -> a.equals(b) ? 0 : NaturalOrder.INSTANCE.compare(a, b);
    sorted.sort(
        Comparator.comparing(Entry::parent, byFolder)
            .thenComparing(Entry::name, NaturalOrder.INSTANCE));
    files = Ranges.fold(sorted);
    sections.forEach(
        (name, lines) -> {
          tail.append(heading(name));
          lines.forEach(line -> Escapes.quoted(tail, line).append('\n'));
        });
    tail.append(heading(CaptureFile.END));
  }

  public void writeTo(Appendable out) throws IOException {
    StringBuilder line = new StringBuilder();
    out.append(head);
    for (Entry file : files) {
      out.append(print(file, line));
    }
    out.append(tail);
  }

  public String text() {
    StringBuilder text = new StringBuilder(head);
    StringBuilder line = new StringBuilder();
    files.forEach(file -> text.append(print(file, line)));
    return text.append(tail).toString();
  }

  /** Throws {@link RdmaException} if a reader would refuse the capture for its size. */
  public void checkLimits(String name) {
    StringBuilder line = new StringBuilder();
    long bytes = (long) head.length() + tail.length();
    Limits limits = new Limits();
    try {
      limits.count(folders, 0);
      for (Entry file : files) {
        bytes += print(file, line).length();
        limits.count(
            file.count(), file.text().length() + (file.count() > 1 ? file.parent().length() : 0));
        int start = line.indexOf("/");
        int end = file.kind().hasText ? line.indexOf(" ", start) : line.length() - 1;
        Limits.checkPath(end - start, SLASH.countIn(file.parent()) + 1);
      }
    } catch (IllegalArgumentException e) {
      throw new RdmaException(name + ": " + e.getMessage(), e);
    }
    Limits.checkSize(name, bytes);
  }

  private static Set<String> parentsOf(Collection<Entry> entries) {
    Set<String> parents = new HashSet<>();
    for (Entry entry : entries) {
      String parent = entry.parent();
      while (!parent.isEmpty() && parents.add(parent)) {
        parent = Entry.parentOf(parent);
      }
    }
    return parents;
  }

  /** Replaces the content of {@code line}, which serves for all of a capture's many. */
  private static StringBuilder print(Entry entry, StringBuilder line) {
    line.setLength(0);
    Escapes.path(line.append(entry.kind().keyword).append(' '), entry.parent()).append('/');
    if (entry.count() == 1) {
      Escapes.path(line, entry.name());
    } else {
      int last = Integer.parseInt(entry.name()) + entry.count() - 1;
      line.append('{').append(entry.name()).append("..").append(last).append('}');
    }
    return (entry.kind().hasText ? Escapes.quoted(line.append(' '), entry.text()) : line)
        .append('\n');
  }

  private static String heading(String name) {
    return "\n[" + name + "]\n";
  }
}
