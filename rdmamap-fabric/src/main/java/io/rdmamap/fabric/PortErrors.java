package io.rdmamap.fabric;

import com.google.common.collect.ImmutableMap;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterSet;
import java.util.Optional;

/**
 * One port's error counters in a {@link Sweep}, with the names of both ends of its cable.
 *
 * @param end the port that counted them
 * @param peer the other end of its cable: now or, if the link is down, at the sweep before
 * @param counters its twelve error counters, zeros included
 * @param moved the counters that rose or were reset since the port was last read, by name
 */
public record PortErrors(
    FabricLink.End end,
    Optional<FabricLink.End> peer,
    CounterSet counters,
    ImmutableMap<String, Change> moved) {}
