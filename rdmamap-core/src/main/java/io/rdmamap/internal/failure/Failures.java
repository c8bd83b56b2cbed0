package io.rdmamap.internal.failure;

import io.rdmamap.device.Problem.Kind;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.call.StuckException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Objects;

/** Says why a read or write failed, to people and to programs. */
public final class Failures {
  private Failures() {}

  /** Returns the cause without the real path, which differs between a host and its copy. */
  public static String describe(Throwable e) {
    if (e instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
      return describe(wrapper.getCause());
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof NoSuchFileException) {
      return "no such file";
    } else if (e instanceof NotDirectoryException) {
      return "not a directory";
    } else if (!(e instanceof IOException || e instanceof RdmaException)) {
      return e.toString();
    }
    String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
    return Objects.requireNonNullElse(reason, e.getClass().getSimpleName());
  }

  public static RdmaException cannotWrite(Path file, IOException e) {
    String why = e instanceof NoSuchFileException ? "its folder does not exist" : describe(e);
    return new RdmaException(kindOf(e), "cannot write " + file + ": " + why, e);
  }

  public static Kind kindOf(Throwable e) {
    if (e instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
      return kindOf(wrapper.getCause());
    } else if (e instanceof RdmaException known) {
      return known.kind();
    } else if (e instanceof BadContentException || e instanceof NotDirectoryException) {
      return Kind.MALFORMED;
    }
    if (describe(e).startsWith(StuckException.NO_ANSWER)) {
      return Kind.TIMED_OUT;
    }
    // The JDK keeps no errno, only the C library's words for it. musl has its own for two.
    return switch (describe(e)) {
      case "permission denied", "Permission denied", "Operation not permitted" -> Kind.DENIED;
      case "no such file", "No such device" -> Kind.VANISHED;
      case "Operation not supported", "Not supported", "Function not implemented" ->
          Kind.UNSUPPORTED;
      case "Connection timed out", "Operation timed out" -> Kind.TIMED_OUT;
      default -> Kind.FAILED;
    };
  }
}
