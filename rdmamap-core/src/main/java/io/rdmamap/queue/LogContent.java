package io.rdmamap.queue;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a log with nothing wrong in it from what a failed attempt to get one leaves behind. */
final class LogContent {
  /** A log tool says that messages are withheld. The name is not translated; the rest may be. */
  private static final Pattern WITHHELD =
      Pattern.compile(
          "(\\S{0,64}/)?(dmesg|journalctl): (?!page allocation)"
              + "|Hint: You are currently not seeing messages"
              + "|No journal files were (found|opened)"
              + "|Failed to (open|get|parse|determine|look up|seek|iterate|add)\\b"
              + ".{0,200}\\b(journal|boot|timestamp|match|filter|files?\\b)");

  /**
   * What shows that a line was logged. Tools refuse in any words and language, so a log is known by
   * its form, and whatever lacks the form is none. A bare time of day will not do: banners have it.
   */
  private static final Pattern LOGGED =
      Pattern.compile(
          String.join(
              "|",
              // dmesg's time stamps: since boot, by the calendar, and in ISO form.
              "[\\[<][ +]{0,9}\\d{1,12}\\.\\d{6}\\b",
              "\\[\\p{L}[^\\]]{0,24} \\d\\d:\\d\\d(:\\d\\d \\d{4})?[\\] ]",
              "T\\d\\d:\\d\\d:\\d\\d,\\d{6}",
              // The level, as /dev/kmsg and dmesg's raw and decoded forms give it.
              "^(\\d+,\\d+,\\d+,|<\\d{1,3}>|kern *:)",
              // Syslog's time, host and tag; and the fields of the journal and of dmesg's JSON.
              "\\d:\\d\\d:\\d\\d\\S{0,16} \\S+ [\\w./-]+(\\[\\d+])?: |\\S kernel: ",
              "\\b(MESSAGE|__CURSOR|_TRANSPORT)(=|\" ?:)|\"(dmesg|pri)\" ?:",
              // A driver and its device, which is all that is left where there are no time stamps.
              "^[a-z][\\w-]* [\\w:.-]*\\d[:.-]\\d[\\w:.-]*( \\S+)?: "));

  /** What journalctl and ssh put round a log. */
  private static final Pattern FRAME =
      Pattern.compile("-- .{1,200} --|(Shared c|C)onnection to \\S+ closed\\.");

  private static final CharMatcher NOT_TEXT =
      CharMatcher.is('\ufffd').or(CharMatcher.inRange('\0', '\10')).precomputed();

  /** The controls that no terminal or log tool writes. */
  private static final CharMatcher BINARY =
      CharMatcher.inRange('\1', '\6')
          .or(CharMatcher.inRange('\20', '\37'))
          .and(CharMatcher.isNot('\33'))
          .precomputed();

  private static final int LONGEST_QUOTE = 200;

  /** Notices and a banner can stand before the error. */
  private static final int QUOTED_LINES = 5;

  private @Nullable String withheld;
  private final List<String> firstLines = new ArrayList<>();
  private boolean isLog;
  private long characters;
  private long notText;
  private long binary;

  void add(String line) {
    characters += line.length();
    notText += NOT_TEXT.countIn(line);
    binary += BINARY.countIn(line);
    String start = Ascii.truncate(line, LONGEST_QUOTE, "").replace('\u00a0', ' ').strip();

    if (start.isEmpty() || FRAME.matcher(start).matches()) {
      return;
    }
    if (withheld == null && WITHHELD.matcher(start).lookingAt()) {
      withheld = start;
    }
    isLog = isLog || LOGGED.matcher(start).find();
    if (firstLines.size() < QUOTED_LINES) {
      firstLines.add(start);
    }
  }

  boolean isBlank() {
    return firstLines.isEmpty();
  }

  /**
   * Returns why the text may hide something.
   *
   * @param found whether it has a driver's known message, which shows it to be a log too
   */
  Optional<String> doubt(boolean found) {
    // Two in five bytes of well compressed data are not UTF-8. Fast formats keep much of the text.
    if (notText * 5 > characters || (binary > 8 && binary * 50 > characters)) {
      return Optional.of("the kernel log is not text; unpack it first");
    }
    if (withheld != null) {
      return Optional.of("the kernel log was not obtained: " + LogMessage.tidy(withheld));
    } else if (isLog || found || isBlank()) {
      return Optional.empty();
    }
    return Optional.of(
        "the kernel log was not obtained, since no line has a log's time stamp: "
            + LogMessage.tidy(String.join(" | ", firstLines)));
  }
}
