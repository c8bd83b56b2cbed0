package io.rdmamap.testkit.internal.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How access to one file or directory goes wrong. The message is the C library's for the errno. */
public record Failure(Stage stage, String message) {
  public static final Failure EINVAL = new Failure(Stage.READ, "Invalid argument");
  public static final Failure ENODEV = new Failure(Stage.READ, "No such device");
  public static final Failure EOPNOTSUPP = new Failure(Stage.READ, "Operation not supported");
  public static final Failure DENIED = new Failure(Stage.DENIED, "Permission denied");
  public static final Failure HIDDEN = new Failure(Stage.HIDDEN, "No such file or directory");

  /** What is beneath a denied directory: not even its attributes can be had. */
  static final Failure UNREACHABLE = new Failure(Stage.UNREACHABLE, DENIED.message());

  /**
   * Starts the content of a file for which the kernel has an error instead of a value. So an empty
   * GID slot costs no more than any file, and any write replaces the error.
   */
  private static final String MARK = "\0\0read fails\0";

  private static final byte[] MARK_BYTES = MARK.getBytes(UTF_8);

  /** Where the access stops. */
  public enum Stage {
    /** The file opens and the read fails, as a sysfs attribute does. */
    READ,
    /** Opening the file or listing the directory fails, for a cause other than permission. */
    OPEN,
    DENIED,
    UNREACHABLE,
    /** Readers see no such entry, while the simulated kernel keeps its value. */
    HIDDEN
  }

  byte[] asContent() {
    return (MARK + message).getBytes(UTF_8);
  }

  /** Returns the message with which a read of this content fails, or null if it is a value. */
  static @Nullable String messageIn(byte[] content) {
    int n = MARK_BYTES.length;
    return content.length >= n && Arrays.equals(content, 0, n, MARK_BYTES, 0, n)
        ? new String(content, n, content.length - n, UTF_8)
        : null;
  }
}
