package io.rdmamap.testkit.internal.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How a file says that the kernel has an error for it instead of a value. Keeping that in the
 * content makes an empty GID slot cost no more than any file, and any write replaces it.
 */
final class Content {
  private static final String MARK = "\0\0read fails\0";
  private static final byte[] MARK_BYTES = MARK.getBytes(UTF_8);

  private Content() {}

  static byte[] failing(String message) {
    return (MARK + message).getBytes(UTF_8);
  }

  /** Returns the message with which a read of this content fails, or null if it is a value. */
  static @Nullable String error(byte[] content) {
    int n = MARK_BYTES.length;
    return content.length >= n && Arrays.equals(content, 0, n, MARK_BYTES, 0, n)
        ? new String(content, n, content.length - n, UTF_8)
        : null;
  }
}
