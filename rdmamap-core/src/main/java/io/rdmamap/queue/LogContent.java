package io.rdmamap.queue;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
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

  /** Another program's error counts only where no log follows it: sudo warns, and goes on. */
  private static final Pattern ERROR =
      Pattern.compile(
          "-?(\\S{0,64}/)?((ba|da|z|k|a|s)?sh|sudo|doas|z?cat|tail|z?grep|timeout|nsenter|chroot"
              + "|su|srun|ssh|(pdsh|clush)\\S{0,64}): "
              + "|(?i:error|fatal)\\b|command terminated with"
              + "|[^\\[]{0,200}(Permission denied|Operation not permitted|No such file or directory"
              + "|: (command )?not found|(?i:unable to|cannot) connect|No route to host"
              + "|(?i:connection)\\b.{0,100}\\b(refused|timed out|(closed|reset) by))");

  /** Tools refuse in sentences, too many to list. The kernel seldom writes one without a mark. */
  private static final Pattern REFUSAL =
      Pattern.compile("(?i)(?=.*\\b(no|not|cannot|unable|failed|denied|sorry|sudoers)\\b)\\w.*\\.");

  private static final Pattern TIME_STAMP =
      Pattern.compile("\\d\\.\\d{6}|\\d:\\d\\d:\\d\\d|^\\d+,\\d+,\\d+,");

  /** A time stamp, or the name of a subsystem or a device, which is all that dmesg -t leaves. */
  private static final Pattern KERNEL_MARK = Pattern.compile(TIME_STAMP + "|^(\\S+ ){0,2}\\S+: ");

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

  /** Notices and a banner can stand before an error, but not as many lines as a log has. */
  private static final int MOST_NOTICES = 40;

  private @Nullable String withheld;
  private @Nullable String error;
  private @Nullable String refusal;
  private @Nullable String endingError;
  private int unstampedLines;
  private boolean isLog;
  private boolean hasMessages;
  private boolean hasKernelMark;
  private long characters;
  private long notText;
  private long binary;

  void add(String line) {
    characters += line.length();
    notText += NOT_TEXT.countIn(line);
    binary += BINARY.countIn(line);
    String start =
        Ascii.truncate(line, LONGEST_QUOTE, "")
            .replace('\ufeff', ' ')
            .replace('\u00a0', ' ')
            .strip();
    if (start.isEmpty() || FRAME.matcher(start).matches()) {
      return;
    }
    isLog = isLog || ++unstampedLines > MOST_NOTICES || TIME_STAMP.matcher(start).find();
    if (isLog || !ERROR.matcher(start).lookingAt()) {
      endingError = null;
    } else if (endingError == null) {
      endingError = start;
    }
    if (withheld == null && WITHHELD.matcher(start).lookingAt()) {
      withheld = start;
    } else if (!hasKernelMark && ERROR.matcher(start).lookingAt()) {
      error = error == null ? start : error;
    } else if (!hasKernelMark) {
      hasMessages = true;
      hasKernelMark = KERNEL_MARK.matcher(start).find();
      refusal = refusal == null && REFUSAL.matcher(start).matches() ? start : refusal;
    }
  }

  boolean hasMessages() {
    return hasMessages;
  }

  /** Returns why finding nothing in the text proves nothing. */
  Optional<String> doubt() {
    // Two in five bytes of well compressed data are not UTF-8. Fast formats keep much of the text.
    if (notText * 5 > characters || (binary > 8 && binary * 50 > characters)) {
      return Optional.of("the kernel log is not text; unpack it first");
    }
    return Optional.ofNullable(withheld)
        .or(() -> Optional.ofNullable(hasKernelMark ? null : hasMessages ? refusal : error))
        .or(() -> Optional.ofNullable(endingError))
        .map(line -> "the kernel log was not obtained: " + LogMessage.tidy(line));
  }
}
