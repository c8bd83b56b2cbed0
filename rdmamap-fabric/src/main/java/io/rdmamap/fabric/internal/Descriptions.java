package io.rdmamap.fabric.internal;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads names out of node descriptions. What it returns is safe in any file. */
public final class Descriptions {
  private static final String NAME = "([A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?)";

  /**
   * A host and at most one more word, as rdma-ndd writes it, or more after a device's name. The
   * factories' descriptions have three words or more. Slurm takes ALL for every node.
   */
  private static final Pattern ADAPTER =
      Pattern.compile(
          "(?i)(?!(?:localhost(?:\\.\\S*)?|all)(?: |$))"
              + NAME
              + "(?: +([\\w.:/-]+$|(?:mlx|qib|ibp|hca-)[\\w.:/-]+)(?: .*)?)?");

  /** A bare name, or one as managed NVIDIA switches give it: {@code MF0;leaf01:MQM8700/U1}. */
  private static final Pattern SWITCH = Pattern.compile(NAME + "|MF0;" + NAME + ":[\\w-]+/U1");

  private Descriptions() {}

  public static Optional<String> host(String description) {
    Matcher matcher = ADAPTER.matcher(description);
    return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
  }

  /** Returns what follows the host's name, such as {@code mlx5_0}; it may be empty. */
  public static String device(String description) {
    Matcher matcher = ADAPTER.matcher(description);
    return matcher.matches() && matcher.group(2) != null ? matcher.group(2) : "";
  }

  public static Optional<String> switchName(String description) {
    Matcher matcher = SWITCH.matcher(description);
    return matcher.matches()
        ? Optional.of(matcher.group(matcher.group(1) != null ? 1 : 2))
        : Optional.empty();
  }
}
