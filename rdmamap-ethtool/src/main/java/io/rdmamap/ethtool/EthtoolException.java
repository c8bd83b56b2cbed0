package io.rdmamap.ethtool;

import static java.util.Objects.requireNonNull;

import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.text.Printable;
import org.jspecify.annotations.Nullable;

/** Statistics could not be had. {@link #reason()} tells the causes apart. */
public final class EthtoolException extends RdmaException {
  /** The kind of failure. Later versions may add constants. */
  public enum Reason {
    /** The {@code ethtool} program is not installed, or no system call can be made. */
    SOURCE_MISSING,
    /** There is no interface of that name. */
    NO_SUCH_INTERFACE,
    /** The driver reports no statistics, or the text holds none. */
    NO_STATISTICS,
    /** The driver missed the host's deadline, or the program did not finish in time. */
    TIMED_OUT,
    /** The text or output is over 16 MiB. */
    TOO_LARGE,
    /** The host's netdev is not in this process's network namespace, so nothing was asked. */
    NOT_LOCAL,
    /** Anything else; the message has the cause. */
    FAILED
  }

  private final Reason reason;

  /** A failure, for a source of your own to throw. */
  public EthtoolException(Reason reason, String message) {
    super(message);
    this.reason = requireNonNull(reason);
  }

  /** A failure with the exception behind it. */
  public EthtoolException(Reason reason, String message, Throwable cause) {
    super(message, cause);
    this.reason = requireNonNull(reason);
  }

  /** The kind of failure. */
  public Reason reason() {
    return reason;
  }

  @Override
  public Problem.Kind kind() {
    return switch (reason) {
      case SOURCE_MISSING, NO_STATISTICS, NOT_LOCAL -> Problem.Kind.UNSUPPORTED;
      case NO_SUCH_INTERFACE -> Problem.Kind.VANISHED;
      case TIMED_OUT -> Problem.Kind.TIMED_OUT;
      case TOO_LARGE -> Problem.Kind.MALFORMED;
      case FAILED -> getCause() == null ? Problem.Kind.FAILED : Failures.kindOf(getCause());
    };
  }

  static EthtoolException noSuchInterface(String netdev, @Nullable String detail) {
    return new EthtoolException(
        Reason.NO_SUCH_INTERFACE,
        "no interface named " + Printable.quote(netdev) + (detail == null ? "" : " " + detail));
  }

  static EthtoolException noStatistics(String netdev) {
    return new EthtoolException(
        Reason.NO_STATISTICS, "the driver of " + netdev + " reports no ethtool statistics");
  }

  static EthtoolException tooLarge(String origin) {
    return new EthtoolException(
        Reason.TOO_LARGE, origin + " is over the limit of 16 MiB for ethtool statistics");
  }
}
