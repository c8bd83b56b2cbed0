/**
 * How a host is doing: counter readings, what they mean, their changes and their totals.
 *
 * <p>Start from {@link io.rdmamap.counter.CounterSnapshot}. Every value here is immutable and safe
 * to share between threads. A number that could not be read is a {@link io.rdmamap.counter.Reading}
 * with a reason, never 0.
 */
@NullMarked
package io.rdmamap.counter;

import org.jspecify.annotations.NullMarked;
