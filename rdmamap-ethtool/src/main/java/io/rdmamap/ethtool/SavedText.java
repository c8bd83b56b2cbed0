package io.rdmamap.ethtool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.nio.charset.Charset;

/** Finds the encoding of a saved file. A byte order mark stays in the text, as U+FEFF. */
final class SavedText {
  private static final int SAMPLE_BYTES = 512;

  private SavedText() {}

  static String decode(byte[] bytes, String origin) {
    if (bytes.length > Statistics.MAX_TEXT_BYTES) {
      throw EthtoolException.tooLarge(origin);
    }
    if (startsWith(bytes, 0x1f, 0x8b) || startsWith(bytes, 'P', 'K', 3, 4)) {
      throw new EthtoolException(
          EthtoolException.Reason.NO_STATISTICS,
          origin + " is compressed (gzip or zip), not text: unpack it first");
    }
    Charset charset = charset(bytes);
    // Older editors save a web page's no-break spaces as single bytes.
    return new String(
        bytes, charset.equals(UTF_8) && !Utf8.isWellFormed(bytes) ? ISO_8859_1 : charset);
  }

  private static Charset charset(byte[] bytes) {
    if (startsWith(bytes, 0xff, 0xfe, 0, 0)) {
      return Charset.forName("UTF-32LE");
    }
    if (startsWith(bytes, 0, 0, 0xfe, 0xff)) {
      return Charset.forName("UTF-32BE");
    }
    if (startsWith(bytes, 0xff, 0xfe)) {
      return UTF_16LE;
    }
    if (startsWith(bytes, 0xfe, 0xff)) {
      return UTF_16BE;
    }
    // With no mark, UTF-16 of mostly ASCII shows as a zero in every other byte.
    int pairs = Math.min(bytes.length, SAMPLE_BYTES) / 2;
    int littleEndianLead = 0;
    for (int i = 0; i < pairs; i++) {
      littleEndianLead += (bytes[2 * i + 1] == 0 ? 1 : 0) - (bytes[2 * i] == 0 ? 1 : 0);
    }
    if (Math.abs(littleEndianLead) <= pairs / 2) {
      return UTF_8;
    }
    return littleEndianLead > 0 ? UTF_16LE : UTF_16BE;
  }

  private static boolean startsWith(byte[] bytes, int... prefix) {
    for (int i = 0; i < prefix.length; i++) {
      if (i >= bytes.length || (bytes[i] & 0xff) != prefix[i]) {
        return false;
      }
    }
    return true;
  }
}
