package io.rdmamap.testkit.internal.fs;

/** How access to one file or directory goes wrong. The message is the C library's for the errno. */
public record Failure(Stage stage, String message) {
  public static final Failure EINVAL = new Failure(Stage.READ, "Invalid argument");
  public static final Failure ENODEV = new Failure(Stage.READ, "No such device");
  public static final Failure EOPNOTSUPP = new Failure(Stage.READ, "Operation not supported");
  public static final Failure DENIED = new Failure(Stage.DENIED, "Permission denied");
  public static final Failure HIDDEN = new Failure(Stage.HIDDEN, "No such file or directory");

  /** What is beneath a denied directory: not even its attributes can be had. */
  static final Failure UNREACHABLE = new Failure(Stage.UNREACHABLE, DENIED.message());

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
}
