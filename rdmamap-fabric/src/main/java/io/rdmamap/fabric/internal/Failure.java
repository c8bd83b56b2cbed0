package io.rdmamap.fabric.internal;

import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import java.util.Locale;

/** Why a request has no answer. The message has no subject: callers put the agent before it. */
public record Failure(Kind kind, String message) {
  public enum Kind {
    SILENT,
    BUSY,
    REFUSED,
    MALFORMED,
    /** The request never left this host. */
    UNSENT
  }

  static final Failure SILENT = new Failure(Kind.SILENT, "did not answer");
  static final Failure BUSY = new Failure(Kind.BUSY, "is busy; try again later");
  static final Failure MALFORMED =
      new Failure(Kind.MALFORMED, "sent a reply that is cut short, or that answers something else");

  public static Failure unsent(String cause) {
    return new Failure(Kind.UNSENT, "could not be asked: " + cause);
  }

  public Problem.Kind problemKind() {
    return switch (kind) {
      case SILENT -> Problem.Kind.TIMED_OUT;
      case MALFORMED -> Problem.Kind.MALFORMED;
      case BUSY, REFUSED, UNSENT -> Problem.Kind.FAILED;
    };
  }

  /** Returns what stands in for a counter that this has cost. */
  public Reading reading() {
    return Reading.unavailable(
        kind == Kind.MALFORMED ? Reading.Reason.MALFORMED : Reading.Reason.READ_FAILED,
        "the node " + message);
  }

  static Failure refused(int status) {
    String why =
        switch (status) {
          case 0x0002 -> "it redirects requests, which is not followed";
          case 0x0004, 0x0008, 0x000c -> "it does not support the request";
          case 0x001c -> "it has no such port";
          case 0x0700 -> "this host is not allowed to ask";
          default -> "it gave no known reason";
        };
    return new Failure(
        Kind.REFUSED, String.format(Locale.ROOT, "refused with status %#06x: %s", status, why));
  }
}
