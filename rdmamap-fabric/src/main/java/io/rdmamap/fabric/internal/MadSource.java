package io.rdmamap.fabric.internal;

/** The source of a host that stands in for its umad nodes. It must be thread-safe. */
@FunctionalInterface
public interface MadSource {
  /** Returns a new transport, which the caller closes. */
  MadTransport open();
}
