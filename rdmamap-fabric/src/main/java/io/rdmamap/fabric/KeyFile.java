package io.rdmamap.fabric;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.UnsignedLongs;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.failure.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a subnet administrator's key. No message shows any of the file, which is a secret. */
final class KeyFile {
  private static final int LONGEST = 1 << 20;

  /** A number as opensm reads it, alone or as the line of its configuration. */
  private static final Pattern KEY =
      Pattern.compile("(?m)^[ \\t]*(?:sa_key[ \\t]+)?(0[xX]\\p{XDigit}+|[0-9]+)[ \\t]*(?:#.*)?$");

  /** Without these, ASCII is the same in UTF-8 and UTF-16, with a byte order mark or none. */
  private static final CharMatcher PADDING = CharMatcher.anyOf("\0\u00ef\u00bb\u00bf\u00fe\u00ff");

  private KeyFile() {}

  static long read(Path file) {
    String text;
    try (InputStream in = Files.newInputStream(file)) {
      text = PADDING.removeFrom(new String(in.readNBytes(LONGEST), ISO_8859_1));
    } catch (IOException e) {
      throw new RdmaException("cannot read the key file " + file + ": " + Failures.describe(e), e);
    }
    List<String> keys = KEY.matcher(text).results().map(key -> key.group(1)).distinct().toList();
    String expected = file + " must hold one key of 64 bits, as '0x1f' or as 'sa_key 0x1f'";
    checkArgument(keys.size() == 1, "%s", expected);
    try {
      return UnsignedLongs.decode(keys.get(0));
    } catch (NumberFormatException showsTheKey) {
      throw new IllegalArgumentException(expected);
    }
  }
}
