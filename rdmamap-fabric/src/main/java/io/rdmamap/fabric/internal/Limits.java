package io.rdmamap.fabric.internal;

/**
 * How hard the fabric may be pressed.
 *
 * @param timeoutNanos how long a silent agent is waited for, over all tries
 * @param tableNanos how long a whole table is waited for
 */
public record Limits(int inFlight, int perSecond, long timeoutNanos, long tableNanos) {}
