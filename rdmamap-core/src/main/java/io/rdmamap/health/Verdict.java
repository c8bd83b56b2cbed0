package io.rdmamap.health;

/** The answer to "can this node take RDMA work?". */
public enum Verdict {
  /** There was data to judge, and no rule that ran objects. */
  HEALTHY,
  /** It works, but worse than it should. */
  DEGRADED,
  /** It should take no work. */
  FAILED,
  /** Nothing is known to be wrong, but data that the answer depends on is missing. */
  UNKNOWN
}
