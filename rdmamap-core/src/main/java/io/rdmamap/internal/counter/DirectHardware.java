package io.rdmamap.internal.counter;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.RdmaDevice;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a port's {@code hw_counters} from a source, in place of the files. Netlink refreshes all of
 * them in one call whatever the age of the cache, and adds bound counter sets as the files do.
 */
final class DirectHardware {
  private static final long PAUSE = MINUTES.toNanos(1);

  private final CounterSource source;
  private final RdmaDevice device;
  private final int port;
  private final GroupReader group;
  private final CounterSet template;
  private @Nullable CounterSet answer;
  private boolean failed;
  private long failedAt;

  DirectHardware(CounterSource source, RdmaDevice device, int port, GroupReader group) {
    this.source = source;
    this.device = device;
    this.port = port;
    this.group = group;
    this.template = group.templateFrom(source.name());
  }

  /** Returns all that the source said in this sample, if that stood in for the files. */
  @Nullable CounterSet answer() {
    return answer;
  }

  /** Returns the counters that the files would give; null if they must be read. */
  @Nullable CounterSet read(ByteBuffer scratch, long now) {
    answer = null;
    if (failed && now - failedAt < PAUSE) {
      return null;
    }
    failed = true;
    failedAt = now;
    CounterSet all;
    try {
      all = source.hwCounters(device, port);
    } catch (RuntimeException e) {
      return null; // The files have the values, or else the cause.
    }
    List<CounterInfo> wanted = group.selected();
    long[] values = new long[wanted.size()];
    for (int i = 0; i < values.length; i++) {
      Reading reading = all.reading(wanted.get(i).name());
      if (reading.isAvailable()) {
        values[i] = reading.value().orElseThrow().longValue();
      } else if (!GroupReader.isOnlyInSysfs(wanted.get(i))) {
        return null;
      }
    }
    failed = false;
    answer = all;
    return group.adopt(template, values, scratch);
  }
}
