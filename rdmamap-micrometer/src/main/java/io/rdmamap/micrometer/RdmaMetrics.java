package io.rdmamap.micrometer;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.Problem;
import io.rdmamap.micrometer.Readout.Series;
import io.rdmamap.placement.Expectation;
import io.rdmamap.watch.HealthMonitor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Meters for a host's RDMA ports: state, rate, traffic, every counter, and its own read problems.
 * It adds priority lanes if {@code rdmamap-ethtool} is present, and connection counts and a
 * container's hardware counters if {@code rdmamap-netlink} is.
 *
 * <pre>{@code
 * RdmaMetrics metrics = RdmaMetrics.of(RdmaDevices.host());
 * metrics.bindTo(registry);
 * scheduler.scheduleWithFixedDelay(metrics::refresh, 30, 30, TimeUnit.SECONDS);
 * }</pre>
 *
 * <p>All meters read one shared sample, which the first of them takes anew when it is older than
 * the {@linkplain Builder#maxAge maximum age}. Only {@link #refresh} adds and removes meters. A
 * value that cannot be read is NaN until then and has no meter afterwards; it is never 0.
 *
 * <p>A cumulative registry, such as Prometheus's, gets the kernel's counts. One that publishes
 * steps gets what they rose by since the meter was added.
 *
 * <p>Thread-safe. Devices, lanes and connections are read side by side, under the host's {@link
 * Deadline} or else on daemon threads of the binder's own, so that one that hangs or fails costs
 * only its own values. Nothing is read between samples, but counter files and one socket stay open
 * until {@link #close}.
 */
public final class RdmaMetrics implements MeterBinder, AutoCloseable {
  private static final Duration LONGEST = Duration.ofDays(365);

  /** What a scrape may take beyond its wait for a sample. */
  private static final Duration SCRAPE_MARGIN = Duration.ofSeconds(2);

  private final Object lock = new Object();
  private final SharedSample sample;
  private final Tags tags;
  private final PrometheusText text;
  private final Duration longestScrape;
  private final IdentityHashMap<MeterRegistry, Binding> bindings = new IdentityHashMap<>();
  private volatile ImmutableList<Problem> refusals = ImmutableList.of();
  private boolean closed;

  private RdmaMetrics(Settings settings, Tags tags) {
    this.sample = new SharedSample(settings);
    this.tags = tags;
    this.text = new PrometheusText(tags);
    this.longestScrape = settings.timeLimit().plus(SCRAPE_MARGIN);
  }

  /** Returns a binder with the default settings. Nothing is read yet. */
  public static RdmaMetrics of(RdmaHost host) {
    return builder(host).build();
  }

  /** Starts a binder for the devices and ports that the host's filter keeps. */
  public static Builder builder(RdmaHost host) {
    return new Builder(host);
  }

  /**
   * Adds a registry and does a {@link #refresh}. Several registries share one sample; binding the
   * same one again adds nothing.
   *
   * @throws IllegalStateException if this binder is closed
   */
  @Override
  public void bindTo(MeterRegistry registry) {
    requireNonNull(registry);
    synchronized (lock) {
      checkState(!closed, "the binder is closed");
      bindings.computeIfAbsent(registry, key -> new Binding(key, tags, sample, longestScrape));
    }
    refresh();
  }

  /**
   * Takes a fresh sample, adds a meter for each new value and removes the meters that have none.
   * Call it before each scrape, or from a scheduler. Calls that overlap share a sample. What cannot
   * be read goes to {@link #problems} and is not thrown. After {@link #close} it does nothing.
   *
   * <p>A meter that was removed while another thread was scraping stays out for the time limit and
   * two seconds more, so that no scrape meets it twice.
   */
  public void refresh() {
    sample.renew();
    synchronized (lock) {
      Readout latest = sample.latest();
      ImmutableList.Builder<Problem> refused = ImmutableList.builder();
      bindings.values().forEach(binding -> refused.addAll(binding.update(latest)));
      refusals = refused.build();
    }
  }

  /**
   * Takes a fresh sample, and returns a binder of its fixed values for each meter name, in order.
   * Give each to a registry of its own, and a large host is printed in a fraction of the memory
   * that holding all of its meters takes. It binds nothing itself.
   */
  public ImmutableList<MeterBinder> sampleByName() {
    sample.renew();
    Readout readout = sample.latest();
    Map<String, List<Series>> byName = new TreeMap<>();
    for (Series series : readout.series()) {
      byName.computeIfAbsent(series.metric().toString(), name -> new ArrayList<>()).add(series);
    }
    ImmutableList.Builder<MeterBinder> binders = ImmutableList.builder();
    for (List<Series> named : byName.values()) {
      binders.add(
          registry ->
              named.forEach(
                  s -> s.metric().register(registry, tags, s.tagValues(), () -> readout.value(s))));
    }
    return binders.build();
  }

  /**
   * Takes a fresh sample, and returns it in Prometheus's text format, version 0.0.4. It needs no
   * registry, and gives the names that Micrometer's would. Calls that overlap share a sample.
   */
  public String scrape() {
    sample.renew();
    return text.of(sample.latest());
  }

  /**
   * Returns what the latest sample could not read, and the meters that a registry refused with an
   * exception. It reads nothing.
   */
  public ImmutableList<Problem> problems() {
    return ImmutableList.<Problem>builder()
        .addAll(sample.latest().problems())
        .addAll(refusals)
        .build();
  }

  /**
   * Removes every meter, closes the files and ends the threads. It does not wait for a read that
   * hangs, whose files are closed when it returns. Closing again does nothing.
   */
  @Override
  public void close() {
    try {
      synchronized (lock) {
        closed = true;
        bindings.values().forEach(binding -> binding.removeAllBut(Set.of()));
        bindings.clear();
      }
    } finally {
      sample.close();
    }
  }

  /** Builds an {@link RdmaMetrics}. Not thread-safe. */
  public static final class Builder {
    private final RdmaHost host;
    private CounterSelection selection = CounterSelection.all();
    private Expectation expected = Expectation.none();
    private Duration maxAge = Duration.ofSeconds(1);
    private Duration timeLimit;
    private int maxOpenFiles = Sampler.DEFAULT_MAX_OPEN_FILES;
    private Tags tags = Tags.empty();
    private boolean lanes = true;
    private boolean connections = true;
    private boolean cables = true;
    private boolean waitForModules;
    private boolean nodeExporterNames;
    private @Nullable Supplier<CounterSnapshot> snapshots;
    private @Nullable HealthMonitor health;

    private Builder(RdmaHost host) {
      this.host = requireNonNull(host);
      this.timeLimit = host.deadline().map(Deadline::limit).orElse(Duration.ofSeconds(2));
    }

    /**
     * Sets which counters are read; by default all. States and rates always are. The selection's
     * device filter applies to lanes and connections too.
     */
    public Builder counters(CounterSelection selection) {
      this.selection = requireNonNull(selection);
      return this;
    }

    /** Sets what is declared about the rails that are counted; by default nothing. */
    public Builder expect(Expectation expected) {
      this.expected = requireNonNull(expected);
      return this;
    }

    /**
     * Adds a monitor's verdict and findings. The rails are then the monitor's too, and its policy
     * takes the place of {@link #expect}. The binder does not close it.
     */
    public Builder health(HealthMonitor monitor) {
      this.health = requireNonNull(monitor);
      return this;
    }

    /**
     * Sets for how long, by the host's ticker, meters share a sample; by default 1 second. Keep it
     * above the time that a scrape takes, and well below the time between scrapes.
     *
     * @throws IllegalArgumentException if it is under a millisecond or over a year
     */
    public Builder maxAge(Duration maxAge) {
      this.maxAge = checkDuration(maxAge, "maximum age");
      return this;
    }

    /**
     * Sets how long, in real time, a sample waits for its sources; by default as long as the host's
     * {@link Deadline}, or else 2 seconds. One that is late is left out, and is not asked or waited
     * for again until it has returned. A host of many devices gets longer, as under a deadline.
     *
     * @throws IllegalArgumentException if it is under a millisecond or over a year
     */
    public Builder timeLimit(Duration timeLimit) {
      this.timeLimit = checkDuration(timeLimit, "time limit");
      return this;
    }

    /** Sets how many counter files may stay open; by default as many as for a {@link Sampler}. */
    public Builder maxOpenFiles(int count) {
      checkArgument(count >= 0, "the number of open files is not negative: %s", count);
      this.maxOpenFiles = count;
      return this;
    }

    /** Adds tags to every meter. Two binders in one registry need different values here. */
    public Builder tags(Iterable<Tag> more) {
      this.tags = tags.and(requireNonNull(more));
      return this;
    }

    /**
     * Sets whether lanes are read where {@code rdmamap-ethtool} is present; by default they are.
     */
    public Builder lanes(boolean wanted) {
      this.lanes = wanted;
      return this;
    }

    /**
     * Sets whether connections are counted where {@code rdmamap-netlink} is present; by default
     * they are.
     */
    public Builder connections(boolean wanted) {
      this.connections = wanted;
      return this;
    }

    /**
     * Sets whether cables are read where {@code rdmamap-netlink} is present; by default they are,
     * every 10 seconds at most, and their modules once a minute.
     */
    public Builder cables(boolean wanted) {
      this.cables = wanted;
      return this;
    }

    /**
     * Sets whether a sample waits for module memory, as a program that takes only one must. By
     * default none does: a module is read in the background, and shows in a later sample.
     */
    public Builder waitForModules(boolean wanted) {
      this.waitForModules = wanted;
      return this;
    }

    /**
     * Sets whether all that node_exporter knows gets its {@code node_infiniband_*} name and labels;
     * by default not. Everything else keeps its own name.
     */
    public Builder nodeExporterNames(boolean wanted) {
      this.nodeExporterNames = wanted;
      return this;
    }

    /**
     * Also exports the counters of other devices, as in {@code () -> fabric.counters(guid)}. It is
     * called once a sample, under the time limit, as the source {@code snapshots}. Its devices must
     * not have the names of the host's.
     */
    public Builder alsoExport(Supplier<CounterSnapshot> snapshots) {
      this.snapshots = requireNonNull(snapshots);
      return this;
    }

    /** Returns the binder, which reads nothing until it is bound. The caller closes it. */
    public RdmaMetrics build() {
      RdmaHost narrowed = host.narrow(selection.filter());
      return new RdmaMetrics(
          new Settings(
              narrowed,
              selection,
              expected,
              maxAge,
              timeLimit,
              maxOpenFiles,
              lanes,
              connections,
              cables,
              waitForModules,
              nodeExporterNames,
              snapshots,
              health),
          tags);
    }

    private static Duration checkDuration(Duration time, String what) {
      checkArgument(
          time.compareTo(Duration.ofMillis(1)) >= 0 && time.compareTo(LONGEST) <= 0,
          "the %s must be from a millisecond to a year, not %s",
          what,
          time);
      return time;
    }
  }
}
