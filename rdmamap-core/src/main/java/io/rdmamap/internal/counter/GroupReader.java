package io.rdmamap.internal.counter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.Reading;
import io.rdmamap.device.Problem;
import io.rdmamap.internal.failure.BadContentException;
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
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the selected counters of one folder. */
final class GroupReader {
  /** Only a read of this file refills mlx5's cache; after it, the others cost no firmware query. */
  private static final String FILLS_CACHE = "rx_write_requests";

  /** A long outage at the start looks like a lack of support, and must not blind for ever. */
  private static final long RETRY_NANOS = TimeUnit.HOURS.toNanos(1);

  private static final Reading PLACEHOLDER = Reading.of(0);

  /** A folder's counters before any selection; a set instead if it could not be listed. */
  record Contents(
      CounterGroup group,
      Dir dir,
      @Nullable String driver,
      List<CounterInfo> infos,
      @Nullable CounterSet failure) {
    static Contents of(CounterGroup group, Dir dir, @Nullable String driver, OpenFiles files) {
      try {
        List<String> names = new ArrayList<>(files.listGroup(dir));
        names.removeIf(name -> name.startsWith(".") || name.endsWith("~"));
        return new Contents(group, dir, driver, CounterInfo.describe(group, names, driver), null);
      } catch (IOException e) {
        dir.reportUnlistable(e);
        return new Contents(
            group,
            dir,
            driver,
            List.of(),
            CounterSet.unavailable(group, Reading.Reason.READ_FAILED, Attribute.describe(e)));
      }
    }
  }

  private final Contents listing;
  private final Dir dir;
  private final List<CounterInfo> infos;
  private final CounterSet template;
  private final Attribute[] attributes;
  private final long[] values;
  private final Map<String, Reading> failures = new HashMap<>();
  private final int first;
  private final @Nullable Attribute primer;
  private final @Nullable SilentAgent agent;

  /** A file that ever gave a value is supported, whatever it says later. */
  private final boolean[] hasAnswered;

  /** The failures of this sample that may yet prove to be a lack of support. */
  private final Map<String, IOException> silent = new HashMap<>();

  /** The files that are not read, until the time to retry. */
  private final Map<String, Reading> unsupported = new HashMap<>();

  private long triedAt;

  /**
   * Creates a reader of those of the selected counters that are in this folder.
   *
   * @param port the port's folder; null for the counters of a whole device
   */
  GroupReader(Contents listing, List<CounterInfo> selected, @Nullable Dir port, OpenFiles files) {
    this.listing = listing;
    dir = listing.dir();
    infos = new ArrayList<>(selected);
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
    hasAnswered = new boolean[attributes.length];
    first = cacheFiller;
    boolean worthPriming =
        cacheFiller < 0
            && (listing.driver() == null || listing.driver().equals("mlx5_core"))
            && infos.size() > 1
            && listing.infos().stream().anyMatch(info -> info.name().equals(FILLS_CACHE));
    primer = worthPriming ? files.add(listing.dir(), FILLS_CACHE) : null;
    agent =
        port != null && listing.group() == CounterGroup.PORT
            ? new SilentAgent(port, listing)
            : null;
  }

  /** Returns whether there is neither a counter nor a failure to tell of. */
  boolean isIdle() {
    return template.isEmpty() && template.whyEmpty().isEmpty();
  }

  Contents listing() {
    return listing;
  }

  /** Returns the counters that are read, in the order of their names. */
  List<CounterInfo> selected() {
    return infos;
  }

  /** A setting, which {@code lifespan} is, has only its file, and that costs no driver call. */
  static boolean isOnlyInSysfs(CounterInfo info) {
    return info.kind() == CounterInfo.Kind.SETTING;
  }

  /** Returns a set of the selected counters for {@link #adopt} to fill. */
  CounterSet templateFrom(String source) {
    return CounterSet.of(
        listing.group(),
        Lists.transform(
            infos,
            info -> Counter.of(info, PLACEHOLDER, isOnlyInSysfs(info) ? Counter.SYSFS : source)));
  }

  /** Takes a sample that was read elsewhere as if the files had given it, and adds the settings. */
  CounterSet adopt(CounterSet layout, long[] sample, ByteBuffer scratch) {
    failures.clear();
    unsupported.clear();
    for (int i = 0; i < values.length; i++) {
      if (isOnlyInSysfs(infos.get(i))) {
        read(i, scratch, null);
      } else {
        values[i] = sample[i];
        hasAnswered[i] = true;
      }
    }
    return layout.withValues(values, failures);
  }

  CounterSet read(ByteBuffer scratch, long now) {
    failures.clear();
    if (unsupported.isEmpty() || now - triedAt >= RETRY_NANOS) {
      unsupported.clear();
      triedAt = now;
    } else {
      failures.putAll(unsupported);
    }
    boolean opensMany =
        attributes.length > 2
            && unsupported.isEmpty()
            && !attributes[attributes.length - 1].isHeld();
    try (OpenDir folder = opensMany ? OpenDir.of(dir) : null) {
      readAll(scratch, folder);
    }
    if (!silent.isEmpty()) {
      judgeSilence();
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
    if (!hasAnswered[index] && unsupported.containsKey(attribute.name())) {
      return;
    }
    try {
      ByteBuffer bytes = attribute.read(scratch, folder);
      values[index] = CounterText.plainValue(bytes);
      if (values[index] != CounterText.NOT_PLAIN) {
        hasAnswered[index] = true;
      } else {
        accept(index, CounterText.parse(Text.decode(bytes)));
      }
    } catch (IOException e) {
      if (!hasAnswered[index] && agent != null && SilentAgent.isSilence(e)) {
        silent.put(attribute.name(), e);
      } else {
        fail(attribute, e);
      }
    }
  }

  private void accept(int index, Reading reading) {
    Attribute attribute = attributes[index];
    if (reading.isAvailable()) {
      values[index] = reading.value().orElseThrow().longValue();
      hasAnswered[index] = true;
      return;
    }
    failures.put(attribute.name(), reading);
    if (reading.reason().orElseThrow() != Reading.Reason.UNSUPPORTED) {
      attribute.report(Problem.Kind.MALFORMED, reading.toString());
    } else if (!hasAnswered[index]) {
      unsupported.put(attribute.name(), reading);
      attribute.release();
    }
  }

  private void fail(Attribute attribute, IOException e) {
    Reading.Reason reason =
        e instanceof BadContentException ? Reading.Reason.MALFORMED : Reading.Reason.READ_FAILED;
    failures.put(attribute.name(), Reading.unavailable(reason, Attribute.describe(e)));
    attribute.report(e);
  }

  private void judgeSilence() {
    boolean confirmed = requireNonNull(agent).isConfirmed(infos, silent.keySet());
    // Traffic can be a query of its own, and then is unsupported only if none of it reads.
    boolean whole = silent.size() == attributes.length;
    for (int i = 0; i < attributes.length; i++) {
      IOException e = silent.remove(attributes[i].name());
      if (e != null && confirmed && (whole || SilentAgent.isOfErrorQuery(infos.get(i)))) {
        accept(i, SilentAgent.UNSUPPORTED);
      } else if (e != null) {
        fail(attributes[i], e);
      }
    }
  }
}
