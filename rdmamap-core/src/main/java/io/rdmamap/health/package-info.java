/**
 * Turns what a host has and how its counters moved into a verdict. A {@link
 * io.rdmamap.health.HealthPolicy} applies {@link io.rdmamap.health.HealthRule}s to {@link
 * io.rdmamap.health.Evidence}. Nothing here reads the host, and every value is immutable and safe
 * to share between threads.
 */
@NullMarked
package io.rdmamap.health;

import org.jspecify.annotations.NullMarked;
