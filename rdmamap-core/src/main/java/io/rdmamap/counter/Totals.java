package io.rdmamap.counter;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.PortId;
import java.util.Map;
import java.util.Optional;

/**
 * The sums over one port, device, adapter or host. Traffic is counted for each function, so it is
 * summed over a PF and its VFs; a counter of their shared link is taken once.
 *
 * @param <T> a {@link Reading} or a {@link Change}
 * @param name the port's or the device's name, the name of an adapter's first device, or {@code
 *     host}
 * @param portIds the ports that were summed
 * @param traffic bytes and packets
 * @param counters the ports' counters, in raw units. Gauges, settings and device-level counters are
 *     left out. A name that two drivers count in different units has an entry for each.
 */
public record Totals<T>(
    String name,
    ImmutableList<PortId> portIds,
    Traffic<Total<T>> traffic,
    ImmutableMap<CounterInfo, Total<T>> counters) {
  /** Returns the total of one counter, if any of the ports has it. */
  public Optional<Total<T>> counter(CounterGroup group, String name) {
    return counters().entrySet().stream()
        .filter(entry -> entry.getKey().group() == group && entry.getKey().name().equals(name))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
