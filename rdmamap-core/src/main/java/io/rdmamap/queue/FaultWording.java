package io.rdmamap.queue;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.rdmamap.queue.AdapterFault.Kind.STALL;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.rdmamap.internal.text.Tables;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How one driver logs one kind of fault. A new driver is new sections in {@code faults.txt}. */
record FaultWording(String driver, AdapterFault.Kind kind, Pattern pattern) {
  /** The watchdog's line. It survives a word processor's dashes and spaces. */
  static final Pattern LOCKUP = Pattern.compile("soft\\hlockup\\h.\\hCPU|hard\\hLOCKUP\\hon");

  /** How x86, Arm and POWER say where a processor is. */
  static final Pattern STUCK_AT = Pattern.compile("\\b(RIP:|pc\\h:|NIP\\h\\[)");

  /** These count only after a lockup, since a mere warning prints the same line. */
  static final ImmutableList<FaultWording> LOCKUPS =
      Stream.of(
              "mlx5", "mlx4", "efa", "bnxt_en", "bnxt_re", "irdma", "ice", "i40e", "ionic", "hfi1",
              "mana")
          .map(driver -> row(driver, STALL, STUCK_AT + ".{0,200} \\[" + driver + "\\w*[\\] ]"))
          .collect(toImmutableList());

  /** The first that matches wins. */
  static final ImmutableList<FaultWording> ALL = load();

  private static ImmutableList<FaultWording> load() {
    ImmutableList.Builder<FaultWording> all = ImmutableList.builder();
    String text =
        String.join("\n", Tables.rows(FaultWording.class.getResourceAsStream("faults.txt")));
    for (String section : Splitter.onPattern("(?m)^= ").omitEmptyStrings().split(text)) {
      List<String> lines = section.lines().toList();
      List<String> heading = Splitter.on(' ').splitToList(lines.get(0));
      String messages = String.join("|", lines.subList(1, lines.size()));
      all.add(row(heading.get(0), AdapterFault.Kind.valueOf(heading.get(1)), messages));
    }
    return all.build();
  }

  /** Part of a longer word will not do: "device" ends in "ice". */
  boolean isNamedIn(String entry) {
    for (int at = entry.indexOf(driver); at >= 0; at = entry.indexOf(driver, at + 1)) {
      int end = at + driver.length();
      if ((at == 0 || !Character.isLetterOrDigit(entry.charAt(at - 1)))
          && (end == entry.length() || !Character.isLetter(entry.charAt(end)))) {
        return true;
      }
    }
    return false;
  }

  private static FaultWording row(String driver, AdapterFault.Kind kind, String messages) {
    return new FaultWording(driver, kind, Pattern.compile(messages));
  }
}
