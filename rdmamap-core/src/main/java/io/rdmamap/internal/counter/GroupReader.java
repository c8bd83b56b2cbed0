package io.rdmamap.internal.counter;

import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterCatalog;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.failure.BadContentException;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.OpenDir;
import io.rdmamap.internal.fs.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the selected counters of one folder. */
final class GroupReader {
  /** Only a read of this file refills mlx5's cache; after it, the others cost no firmware query. */
  private static final String FILLS_CACHE = "rx_write_requests";

  private static final Reading PLACEHOLDER = Reading.of(0);

  /** A folder's counters before any selection; a set instead if it could not be listed. */
  record Listing(
      CounterGroup group, Dir dir, List<CounterInfo> infos, @Nullable CounterSet failure) {
    static Listing of(CounterGroup group, Dir dir, @Nullable String driver, OpenFiles files) {
      try {
        List<String> names = new ArrayList<>(files.listGroup(dir));
        names.removeIf(name -> name.startsWith(".") || name.endsWith("~"));
        return new Listing(group, dir, CounterCatalog.describe(group, names, driver), null);
      } catch (IOException e) {
        dir.reportUnlistable(e);
        return new Listing(
            group,
            dir,
            List.of(),
            CounterSet.unavailable(group, Reading.Reason.READ_FAILED, Attribute.describe(e)));
      }
    }
  }

  private final Dir dir;
  private final CounterSet template;
  private final Attribute[] attributes;
  private final long[] values;
  private final Map<String, Reading> failures = new HashMap<>();
  private final int first;
  private final @Nullable Attribute primer;

  /** Creates a reader of those of the selected counters that are in this folder. */
  GroupReader(Listing listing, List<CounterInfo> selected, OpenFiles files) {
    dir = listing.dir();
    List<CounterInfo> infos = new ArrayList<>(selected);
    infos.removeIf(info -> info.group() != listing.group());
    infos.sort(Comparator.comparing(CounterInfo::name));
    List<Counter> counters = new ArrayList<>(infos.size());
    attributes = new Attribute[infos.size()];
    int cacheFiller = -1;
    for (int i = 0; i < attributes.length; i++) {
      CounterInfo info = infos.get(i);
      counters.add(Counter.of(info, PLACEHOLDER, Counter.SYSFS));
      attributes[i] = files.add(listing.dir(), info.name());
      cacheFiller = info.name().equals(FILLS_CACHE) ? i : cacheFiller;
    }
    template =
        listing.failure() != null ? listing.failure() : CounterSet.of(listing.group(), counters);
    values = new long[attributes.length];
    first = cacheFiller;
    boolean worthPriming =
        cacheFiller < 0
            && infos.size() > 1
            && infos.size() < listing.infos().size()
            && listing.infos().stream().anyMatch(info -> info.name().equals(FILLS_CACHE));
    primer = worthPriming ? files.add(listing.dir(), FILLS_CACHE) : null;
  }

  /** Returns whether there is neither a counter nor a failure to tell of. */
  boolean isIdle() {
    return template.isEmpty() && template.whyEmpty().isEmpty();
  }

  CounterSet read(ByteBuffer scratch) {
    failures.clear();
    boolean opensMany = attributes.length > 2 && !attributes[attributes.length - 1].isHeld();
    try (OpenDir folder = opensMany ? OpenDir.of(dir) : null) {
      readAll(scratch, folder);
    }
    return template.withValues(values, failures);
  }

  private void readAll(ByteBuffer scratch, @Nullable OpenDir folder) {
    if (primer != null) {
      try {
        primer.read(scratch, folder);
      } catch (IOException e) {
        // Nobody asked for this value; the others only cost more without it.
      }
    } else if (first >= 0) {
      read(first, scratch, folder);
    }
    for (int i = 0; i < attributes.length; i++) {
      if (i != first) {
        read(i, scratch, folder);
      }
    }
  }

  private void read(int index, ByteBuffer scratch, @Nullable OpenDir folder) {
    Attribute attribute = attributes[index];
    Reading reading;
    Problem.Kind kind = Problem.Kind.MALFORMED;
    try {
      ByteBuffer bytes = attribute.read(scratch, folder);
      values[index] = CounterText.plainValue(bytes);
      if (values[index] != CounterText.NOT_PLAIN) {
        return;
      }
      reading = CounterText.parse(Text.decode(bytes));
    } catch (IOException e) {
      kind = Failures.kindOf(e);
      reading =
          Reading.unavailable(
              e instanceof BadContentException
                  ? Reading.Reason.MALFORMED
                  : Reading.Reason.READ_FAILED,
              Attribute.describe(e));
    }
    if (reading.isAvailable()) {
      values[index] = reading.value().orElseThrow().longValue();
      return;
    }
    failures.put(attribute.name(), reading);
    if (reading.reason().orElseThrow() != Reading.Reason.UNSUPPORTED) {
      attribute.report(kind, reading.toString());
    }
  }
}
