package io.rdmamap.internal.counter;

import com.google.common.base.CharMatcher;
import io.rdmamap.counter.Reading;
import io.rdmamap.internal.fs.Text;
import java.nio.ByteBuffer;

/** Parses what a counter's file holds. */
final class CounterText {
  /** What {@link #plainValue} gives for anything out of the ordinary. */
  static final long NOT_PLAIN = -1;

  private static final int SAFE_DIGITS = 18;

  private CounterText() {}

  /** Parses digits and a newline, as the kernel prints them, without allocating. */
  static long plainValue(ByteBuffer bytes) {
    int digits = bytes.position() - 1;
    if (digits < 1 || digits > SAFE_DIGITS || bytes.get(digits) != '\n') {
      return NOT_PLAIN;
    }
    long value = 0;
    for (int i = 0; i < digits; i++) {
      int digit = bytes.get(i) - '0';
      if (digit < 0 || digit > 9) {
        return NOT_PLAIN;
      }
      value = value * 10 + digit;
    }
    return value;
  }

  static Reading parse(String text) {
    if (text.startsWith("N/A")) {
      return Reading.unavailable(
          Reading.Reason.UNSUPPORTED, "unsupported: " + Text.abbreviate(text));
    } else if (text.isEmpty()) {
      return malformed("the file is empty");
    } else if (!CharMatcher.inRange('0', '9').matchesAllOf(text)) {
      return malformed("expected an unsigned decimal number, not \"" + text + "\"");
    }
    try {
      return Reading.of(Long.parseUnsignedLong(text));
    } catch (NumberFormatException e) {
      return malformed("more than 64 bits: " + text);
    }
  }

  private static Reading malformed(String cause) {
    return Reading.unavailable(Reading.Reason.MALFORMED, "malformed: " + Text.abbreviate(cause));
  }
}
