package io.rdmamap.netlink.internal.capture;

/** The source that a replayed netlink section gives its host. */
public interface Recorded {
  /** Returns every connection, queue pair, completion queue and memory region of the section. */
  Iterable<?> resources();
}
