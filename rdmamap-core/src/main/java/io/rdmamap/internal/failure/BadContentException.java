package io.rdmamap.internal.failure;

import java.io.IOException;

/** A file exists but cannot be an attribute. */
public final class BadContentException extends IOException {
  private static final long serialVersionUID = 1L;

  public BadContentException(String message) {
    super(message);
  }
}
