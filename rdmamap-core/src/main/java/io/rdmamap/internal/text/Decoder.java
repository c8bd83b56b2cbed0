package io.rdmamap.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Chars;
import com.google.common.primitives.Ints;
import io.rdmamap.device.RdmaException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** The one decoder: UTF-8, or UTF-16 and UTF-32 with their marks. It guesses nothing. */
public final class Decoder {
  private static final int TAR_MARK_AT = 257;
  private static final int HEAD = TAR_MARK_AT + 6;

  /** Formats that are not text, by how they start, each with what to do about it. */
  private static final Map<String, String> NOT_TEXT =
      Map.of(
          "LPKSHHRH", "a binary journal; export it with journalctl -k --file",
          "\u00fd7zXZ", "compressed with xz; unpack it first",
          "(\u00b5/\u00fd", "compressed with zstd; unpack it first",
          "\4\"M\30", "compressed with lz4; unpack it first",
          "BZh", "compressed with bzip2; unpack it first",
          "PK\3\4", "a zip archive; unpack it first");

  /** The stream is in a format that the user must undo first. */
  public static final class NotText extends RdmaException {
    private static final long serialVersionUID = 1L;

    private NotText(String message) {
      super(message);
    }
  }

  private Decoder() {}

  /** Returns the text, {@link #withoutMarks}. */
  public static String decode(byte[] bytes) {
    return withoutMarks(new String(bytes, charsetOf(bytes)));
  }

  /** Removes byte order marks, which stand in the middle of a text that was joined from files. */
  public static String withoutMarks(String text) {
    return text.replace("\ufeff", "");
  }

  /** Returns the text of a stream, in which marks may remain; see {@link #unpack}. */
  public static Reader reader(InputStream bytes, String what) throws IOException {
    PushbackInputStream in = unpack(bytes, what);
    return new InputStreamReader(in, charsetOf(peek(in)));
  }

  /**
   * Undoes gzip.
   *
   * @param what what the message calls the stream
   * @throws NotText if the stream is an archive, or compressed in another way
   */
  public static PushbackInputStream unpack(InputStream bytes, String what) throws IOException {
    var in = new PushbackInputStream(bytes, HEAD);
    if (new String(peek(in), ISO_8859_1).startsWith("\u001f\u008b")) {
      in = new PushbackInputStream(new GZIPInputStream(in), HEAD);
    }
    String head = new String(peek(in), ISO_8859_1);
    if (head.startsWith("ustar", TAR_MARK_AT) && head.indexOf('\0') >= 0) {
      throw new NotText(what + " is a tar archive; unpack it first");
    }
    NOT_TEXT.forEach(
        (mark, advice) -> {
          if (head.startsWith(mark)) {
            throw new NotText(what + " is " + advice);
          }
        });
    return in;
  }

  private static Charset charsetOf(byte[] head) {
    int four = head.length < 4 ? 0 : Ints.fromByteArray(head);
    if (four == 0xfeff || four == 0xfffe0000) {
      return Charset.forName("UTF-32");
    }
    int two = head.length < 2 ? 0 : Chars.fromByteArray(head);
    return two == 0xfeff || two == 0xfffe ? UTF_16 : UTF_8;
  }

  private static byte[] peek(PushbackInputStream in) throws IOException {
    byte[] head = in.readNBytes(HEAD);
    in.unread(head);
    return head;
  }
}
