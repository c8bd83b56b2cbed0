package io.rdmamap.cli.internal.crosscheck;

/**
 * One value set against a tool's, or one thing that could not be. It holds nothing unmasked.
 *
 * @param subject a device, a port, or "host"
 */
public record Comparison(Result result, String tool, String subject, String detail) {
  /** How it came out. */
  public enum Result {
    AGREED,
    DIFFERED,
    SKIPPED
  }

  @Override
  public String toString() {
    return result + " " + tool + " " + subject + " " + detail;
  }
}
