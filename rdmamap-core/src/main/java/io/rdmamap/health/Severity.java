package io.rdmamap.health;

/** What a finding means for the verdict, from least to most. The most severe finding decides. */
public enum Severity {
  /** The rule lacked its inputs, and the verdict can stand without it. */
  SKIPPED(Verdict.HEALTHY),
  /** Worth knowing, and no fault. */
  NOTE(Verdict.HEALTHY),
  /** The rule lacked its inputs, and the node cannot be called healthy without it. */
  UNKNOWN(Verdict.UNKNOWN),
  /** A fault that slows the node or puts it at risk. */
  DEGRADED(Verdict.DEGRADED),
  /** A fault that breaks jobs. */
  FAILED(Verdict.FAILED);

  private final Verdict verdict;

  Severity(Verdict verdict) {
    this.verdict = verdict;
  }

  Verdict verdict() {
    return verdict;
  }

  boolean isFault() {
    return this == DEGRADED || this == FAILED;
  }
}
