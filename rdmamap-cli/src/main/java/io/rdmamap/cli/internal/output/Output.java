package io.rdmamap.cli.internal.output;

import com.google.common.base.Strings;
import io.rdmamap.device.Problem;
import io.rdmamap.json.StateFile;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a command writes. Text from the host stays text: control characters are shown escaped. */
public final class Output {
  /** How a piece of text stands out on a terminal. */
  public enum Style {
    PLAIN(""),
    HEADING("1"),
    GOOD("32"),
    WARNING("33"),
    BAD("31");

    private final String code;

    Style(String code) {
      this.code = code;
    }
  }

  private static final String CSI = "\033[";
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private final PrintWriter out;
  private final PrintWriter err;
  private final Destination destination;
  private final Destination ofErrors;
  private boolean begun;

  public Output(PrintWriter out, PrintWriter err, Destination destination) {
    this(out, err, destination, destination);
  }

  public Output(PrintWriter out, PrintWriter err, Destination destination, Destination ofErrors) {
    this.ofErrors = ofErrors;
    this.out = out;
    this.err = err;
    this.destination = destination;
  }

  /** Returns standard output itself, for text that has an escaping of its own. */
  public PrintWriter out() {
    return out;
  }

  public PrintWriter err() {
    return err;
  }

  public boolean isTerminal() {
    return destination == Destination.TERMINAL;
  }

  public boolean errorsGoToTerminal() {
    return ofErrors == Destination.TERMINAL;
  }

  public boolean hasColor() {
    return isTerminal() && Strings.isNullOrEmpty(System.getenv("NO_COLOR"));
  }

  public void line(String text) {
    line(text, Style.PLAIN);
  }

  public void line(String text, Style style) {
    out.print(styled(escape(text), style) + "\n");
  }

  /** Starts a section: all but the first get an empty line before them. */
  public void gap() {
    if (begun) {
      line("");
    }
    begun = true;
  }

  /** Writes a line to standard error. */
  public void note(String text) {
    out.flush();
    err.print(escape(text) + "\n");
    err.flush();
  }

  public void problems(Collection<Problem> problems) {
    problems.forEach(problem -> note("warning: " + problem));
  }

  public void json(Object value) {
    Json.write(value, true, out);
    out.print("\n");
  }

  public void jsonLine(Object value) {
    Json.write(value, false, out);
    out.print("\n");
  }

  /** Replaces a file in one step. With no file, or {@code -}, it writes to standard output. */
  public void write(@Nullable Path file, Iterable<String> pieces) {
    if (file == null || file.toString().equals("-")) {
      pieces.forEach(out::print);
    } else {
      StateFile.replace(file, pieces);
    }
  }

  public void clearScreen() {
    out.print(CSI + "H" + CSI + "2J");
  }

  /** Flushes, and returns false once nothing more can be written. */
  public boolean flush() {
    return !out.checkError();
  }

  /** Returns whether output was lost. A reader that closes its pipe has simply seen enough. */
  public boolean hasFailed() {
    return !flush() && destination == Destination.FILE;
  }

  /** Spells out what could move the cursor, break a line or reorder it, as in {@code \x1b}. */
  static String escape(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(
            found -> {
              int c = found.group().codePointAt(0);
              return (Character.isISOControl(c) ? "\\\\x%02x" : "\\\\u%04x").formatted(c);
            });
  }

  public String styled(String escaped, Style style) {
    return style == Style.PLAIN || !hasColor()
        ? escaped
        : CSI + style.code + "m" + escaped + CSI + "0m";
  }
}
