package io.rdmamap.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import java.util.regex.Pattern;

/** Fits a host's own text into what Kubernetes accepts, and keeps different texts different. */
final class Names {
  /** The prefix of labels, the DRA driver's name, and the CDI vendor. */
  static final String DOMAIN = "rdmamap.io";

  private static final int HASH_DIGITS = 10;
  private static final CharMatcher LOWER_OR_DIGIT =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9'));
  private static final CharMatcher ALPHANUMERIC = LOWER_OR_DIGIT.or(CharMatcher.inRange('A', 'Z'));
  private static final Pattern LABEL_VALUE =
      Pattern.compile("[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?");
  private static final Pattern NODE =
      Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");

  private Names() {}

  static boolean isNode(String name) {
    return name.length() <= 253 && NODE.matcher(name).matches();
  }

  /** Returns a DNS label of at most this length that begins like the text and ends in its hash. */
  static String dnsLabel(String text, int length) {
    return withHash(Ascii.toLowerCase(text), LOWER_OR_DIGIT, text, length);
  }

  static String labelValue(String text) {
    return LABEL_VALUE.matcher(text).matches() ? text : withHash(text, ALPHANUMERIC, text, 63);
  }

  /** An attribute holds any text of up to 64 bytes. */
  static String attributeValue(String text) {
    return text.getBytes(UTF_8).length <= 64 ? text : withHash(text, ALPHANUMERIC, text, 64);
  }

  private static String withHash(String words, CharMatcher allowed, String original, int length) {
    String plain = allowed.negate().trimAndCollapseFrom(words, '-');
    String start =
        CharMatcher.is('-').trimFrom(Ascii.truncate(plain, length - HASH_DIGITS - 1, ""));
    String hash = Hashing.sha256().hashString(original, UTF_8).toString().substring(0, HASH_DIGITS);
    return start.isEmpty() ? hash : start + "-" + hash;
  }
}
