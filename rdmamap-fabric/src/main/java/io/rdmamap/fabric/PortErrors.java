package io.rdmamap.fabric;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterSet;
import java.util.Optional;

/** One port's error counters in a {@link Sweep}, with the names of both ends of its cable. */
@AutoValue
public abstract class PortErrors {
  PortErrors() {}

  static PortErrors create(
      FabricLink.End end,
      Optional<FabricLink.End> peer,
      CounterSet counters,
      ImmutableMap<String, Change> moved) {
    return new AutoValue_PortErrors(end, peer, counters, moved);
  }

  /** The port that counted them. */
  public abstract FabricLink.End end();

  /** The other end of its cable: now or, if the link is down, at the sweep before. */
  public abstract Optional<FabricLink.End> peer();

  /** Its twelve error counters, zeros included. */
  public abstract CounterSet counters();

  /** The counters that rose or were reset since the port was last read, by name. */
  public abstract ImmutableMap<String, Change> moved();
}
