package io.rdmamap.cli.internal.output;

import com.google.common.base.Strings;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.text.Printable;
import java.io.PrintWriter;
import java.util.Collection;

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

  private final PrintWriter out;
  private final PrintWriter err;
  private final Destination destination;
  private final Destination ofErrors;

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
    out.print(styled(Printable.escape(text), style) + "\n");
  }

  /** Writes a line to standard error. */
  public void note(String text) {
    out.flush();
    err.print(Printable.escape(text) + "\n");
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

  public String styled(String escaped, Style style) {
    return style == Style.PLAIN || !hasColor()
        ? escaped
        : CSI + style.code + "m" + escaped + CSI + "0m";
  }
}
