package io.rdmamap.internal.capture;

import static com.google.common.base.Preconditions.checkArgument;

import io.rdmamap.device.RdmaException;

/** What a capture may hold, so that a short text cannot fill the memory. */
final class Limits {
  static final int MAX_BYTES = 64 << 20;
  static final int MAX_ENTRIES = 2_000_000;
  static final int MAX_PATH = 4096;
  private static final int MAX_DEPTH = 64;

  private long files;
  private long expandedSize;

  /**
   * Counts files of so many characters each; throws {@link IllegalArgumentException} past a limit.
   */
  void count(long more, int characters) {
    files += more;
    checkArgument(
        files <= MAX_ENTRIES, "the capture holds more than the limit of %s files", MAX_ENTRIES);
    expandedSize += more * characters;
    checkArgument(
        expandedSize <= 4L * MAX_BYTES,
        "the capture's ranges expand to more than the limit of 256 MiB");
  }

  static void checkPath(int characters, int depth) {
    checkArgument(characters <= MAX_PATH, "the path has over 4096 characters");
    checkArgument(depth <= MAX_DEPTH, "the path is deeper than the limit of %s", MAX_DEPTH);
  }

  static void checkSize(String name, long bytes) {
    if (bytes > MAX_BYTES) {
      throw new RdmaException(name + " is larger than a capture's limit of 64 MiB");
    }
  }
}
