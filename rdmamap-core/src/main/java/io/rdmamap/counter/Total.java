package io.rdmamap.counter;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.PortId;

/**
 * A sum over several ports, which says what it lacks.
 *
 * @param <T> a {@link Reading} or a {@link Change}
 * @param value the sum of the parts that have a number. It has none itself if no part has.
 * @param missing the ports that gave no number: they lack the counter, could not read it, were
 *     reset or went away
 * @param saturated the ports whose counter is stuck at its ceiling
 * @param missingDevices the devices that belong in the sum but went away, or could not be read in
 *     whole or part
 * @param isComplete whether the sum is exact. Otherwise the truth may be higher, or no port was
 *     there.
 */
public record Total<T>(
    T value,
    ImmutableList<PortId> missing,
    ImmutableList<PortId> saturated,
    ImmutableList<String> missingDevices,
    boolean isComplete) {}
