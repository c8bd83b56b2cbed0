package io.rdmamap.testkit.ethtool;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.Statistic;
import io.rdmamap.ethtool.Statistics;
import io.rdmamap.testkit.ethtool.Dialect.Event;
import io.rdmamap.testkit.ethtool.Dialect.Listed;
import io.rdmamap.testkit.ethtool.Dialect.Row;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Changes the ethtool statistics of one simulated netdev. An event moves whichever statistics the
 * netdev's driver has for it, and no others: {@code ice} counts no bytes by priority. At first RDMA
 * traffic takes priority 3, which alone has PFC. It is thread-safe.
 */
public final class FakeNic {
  static final int USUAL_RDMA_PRIORITY = 3;

  /** Stands for every priority at once. */
  private static final int LINK = -1;

  /** The longest pause that one frame can ask for at 100 Gb/s: 65535 times 512 bits. */
  private static final int MICROS_PER_FRAME = 335;

  private static final int BYTES_PER_PACKET = 1500;

  private record Side(Direction direction, int priority) {}

  /** A steady rate, and what it has come to so far, so that small steps lose nothing. */
  private static final class Steady {
    final double perSecond;
    long nanos;

    Steady(double perSecond) {
      this.perSecond = perSecond;
    }

    long total() {
      return Math.round(perSecond * (nanos / 1e9));
    }
  }

  private final Object lock;
  private final String name;
  private final List<Row> dialect;
  private final Map<Side, Steady> flows = new HashMap<>();
  private final Map<Side, Steady> storms = new HashMap<>();
  private StatisticsTable table;
  private boolean generated = true;
  private boolean known = true;
  private OptionalInt rdmaPriority = OptionalInt.of(USUAL_RDMA_PRIORITY);
  private ImmutableSet<Integer> pfc = ImmutableSet.of(USUAL_RDMA_PRIORITY);
  private boolean globalPause;
  private Problem.@Nullable Kind failure;
  private long reads;

  FakeNic(Object lock, String name, List<Row> dialect) {
    this.lock = lock;
    this.name = name;
    this.dialect = dialect;
    this.table = StatisticsTable.fresh(dialect);
  }

  /** Sets the priority that carries the traffic of the RDMA ports above this netdev. */
  public FakeNic rdmaPriority(int priority) {
    checkPriority(priority);
    return change(() -> rdmaPriority = OptionalInt.of(priority));
  }

  /**
   * Turns PFC on for exactly these priorities, and global pause off, and ends any storm. Mellanox's
   * drivers list pause statistics only for what is on.
   */
  public FakeNic pfc(int... priorities) {
    Ints.asList(priorities).forEach(FakeNic::checkPriority);
    return flowControl(ImmutableSet.copyOf(Ints.asList(priorities)), false);
  }

  /** Turns global pause on and PFC off, and ends any storm. */
  public FakeNic useGlobalPause() {
    return flowControl(ImmutableSet.of(), true);
  }

  private FakeNic flowControl(ImmutableSet<Integer> priorities, boolean global) {
    return change(
        () -> {
          pfc = priorities;
          globalPause = global;
          storms.clear();
        });
  }

  /** Counts traffic on a priority now, beside that of the RDMA ports. */
  public FakeNic traffic(Direction direction, int priority, long bytes, long packets) {
    checkPriority(priority);
    checkNotNegative(bytes, packets);
    return change(() -> countTraffic(new Side(direction, priority), bytes, packets));
  }

  /** Sets steady traffic on a priority, in full Ethernet frames, as the host's clock advances. */
  public FakeNic flow(int priority, long rxBytesPerSecond, long txBytesPerSecond) {
    checkPriority(priority);
    checkNotNegative(rxBytesPerSecond, txBytesPerSecond);
    return change(
        () -> {
          flows.put(new Side(Direction.RX, priority), new Steady((double) rxBytesPerSecond));
          flows.put(new Side(Direction.TX, priority), new Steady((double) txBytesPerSecond));
        });
  }

  /** Counts received packets of a priority as dropped. */
  public FakeNic discard(int priority, long packets) {
    checkPriority(priority);
    checkNotNegative(packets, 0);
    return change(() -> table.count(Event.DISCARDS, Direction.RX, priority, packets));
  }

  /** Counts one spell of pause now, on a priority that has {@linkplain #pfc PFC}. */
  public FakeNic pause(Direction direction, int priority, long frames, Duration time) {
    checkPriority(priority);
    return pause(new Side(direction, priority), frames, time);
  }

  /** Counts one spell of {@linkplain #useGlobalPause global pause} now. */
  public FakeNic globalPause(Direction direction, long frames, Duration time) {
    return pause(new Side(direction, LINK), frames, time);
  }

  private FakeNic pause(Side side, long frames, Duration time) {
    long micros = TimeUnit.MICROSECONDS.convert(time);
    checkNotNegative(frames, micros);
    return change(
        () -> {
          checkCanPause(side);
          countPause(side, frames, micros, 1);
        });
  }

  /**
   * Keeps a priority that has {@linkplain #pfc PFC} paused for a fraction of the time, as the
   * host's clock advances, with a frame for each 335 microseconds. A fraction of 0 ends it. The
   * traffic is not slowed.
   */
  public FakeNic pauseStorm(Direction direction, int priority, double fraction) {
    checkPriority(priority);
    return storm(new Side(direction, priority), fraction);
  }

  /** As {@link #pauseStorm}, for {@linkplain #useGlobalPause global pause}. */
  public FakeNic globalPauseStorm(Direction direction, double fraction) {
    return storm(new Side(direction, LINK), fraction);
  }

  private FakeNic storm(Side side, double fraction) {
    checkArgument(fraction >= 0 && fraction <= 1, "a fraction is from 0 to 1, not %s", fraction);
    return change(
        () -> {
          checkCanPause(side);
          storms.put(side, new Steady(fraction * 1e6));
        });
  }

  /** Sets a statistic by its raw name, or adds it at the end. The value is unsigned. */
  public FakeNic set(String statistic, long value) {
    requireNonNull(statistic);
    return change(
        () -> {
          table.set(statistic, value);
          known = true;
        });
  }

  /**
   * Replaces all the statistics, for example by saved text. From then on exactly these are listed,
   * and RDMA traffic moves them only once you set an {@link #rdmaPriority}.
   */
  public FakeNic replaceWith(Statistics statistics) {
    return change(
        () -> {
          table = StatisticsTable.of(statistics.entries(), dialect);
          generated = false;
          known = true;
          rdmaPriority = OptionalInt.empty();
          flows.clear();
          storms.clear();
        });
  }

  /** Sets every statistic to 0, as reloading the driver does. */
  public FakeNic resetCounters() {
    return change(() -> table.reset());
  }

  /** Makes every read fail at once, until {@link #heal}. The statistics go on moving. */
  public FakeNic fail(Problem.Kind kind) {
    requireNonNull(kind);
    return change(() -> failure = kind);
  }

  public FakeNic heal() {
    return change(() -> failure = null);
  }

  /** How often the statistics have been asked for, failures included. */
  public long reads() {
    synchronized (lock) {
      return reads;
    }
  }

  @Override
  public String toString() {
    return name;
  }

  /** What a capture left out must not replay as a driver that has no statistics. */
  FakeNic notCaptured() {
    return replaceWith(Statistics.of(List.of())).change(() -> known = false);
  }

  /** Of an IPoIB netdev, only the driver's totals are simulated. */
  List<Map.Entry<String, Long>> read(boolean ethernet) {
    synchronized (lock) {
      reads++;
      if (failure != null) {
        String message = "cannot read the statistics of " + name + " (" + failure + ", simulated)";
        throw new RdmaException(failure, message, null);
      }
      if (!known) {
        throw new RdmaException(
            Problem.Kind.UNSUPPORTED, "the capture has no ethtool statistics of " + name, null);
      }
      List<Statistic> listed = table.list(this::isListed);
      int totals = Math.min(listed.size(), Dialect.TOTALS.size() * Direction.values().length);
      return (ethernet || !generated ? listed : listed.subList(0, totals))
          .stream().map(each -> Map.entry(each.name(), each.unsignedValue())).toList();
    }
  }

  private boolean isListed(Listed listed, int priority) {
    return switch (listed) {
      case ALWAYS -> true;
      case IF_PFC_ON_PRIORITY -> pfc.contains(priority);
      case IF_ANY_PFC -> !pfc.isEmpty();
      case IF_GLOBAL_PAUSE -> globalPause;
    };
  }

  void carryRdma(Direction direction, long bytes, long packets) {
    rdmaPriority.ifPresent(priority -> countTraffic(new Side(direction, priority), bytes, packets));
  }

  void advance(Duration step) {
    flows.forEach(
        (side, flow) -> {
          long before = flow.total();
          flow.nanos += step.toNanos();
          long after = flow.total();
          countTraffic(side, after - before, after / BYTES_PER_PACKET - before / BYTES_PER_PACKET);
        });
    storms.forEach(
        (side, storm) -> {
          long before = storm.total();
          storm.nanos += step.toNanos();
          long after = storm.total();
          long frames = after / MICROS_PER_FRAME - before / MICROS_PER_FRAME;
          countPause(side, frames, after - before, frames);
        });
  }

  private void countTraffic(Side side, long bytes, long packets) {
    table.count(Event.BYTES, side.direction(), side.priority(), bytes);
    table.count(Event.PACKETS, side.direction(), side.priority(), packets);
  }

  private void countPause(Side side, long frames, long micros, long transitions) {
    boolean link = side.priority() == LINK;
    Direction direction = side.direction();
    int priority = side.priority();
    table.count(link ? Event.LINK_PAUSES : Event.PAUSES, direction, priority, frames);
    table.count(link ? Event.LINK_PAUSE_MICROS : Event.PAUSE_MICROS, direction, priority, micros);
    table.count(
        link ? Event.LINK_TRANSITIONS : Event.TRANSITIONS, direction, priority, transitions);
  }

  private void checkCanPause(Side side) {
    int priority = side.priority();
    if (generated && priority == LINK) {
      checkState(globalPause, "%s needs useGlobalPause() first", name);
    } else if (generated) {
      checkState(
          pfc.contains(priority),
          "%s has PFC on priorities %s; call pfc(%s) first",
          name,
          pfc,
          priority);
    }
  }

  private FakeNic change(Runnable change) {
    synchronized (lock) {
      change.run();
    }
    return this;
  }

  private static void checkPriority(int priority) {
    checkArgument(priority >= 0 && priority <= 7, "a priority is 0 to 7, not %s", priority);
  }

  private static void checkNotNegative(long first, long second) {
    checkArgument(
        first >= 0 && second >= 0, "an amount is not negative: %s", Math.min(first, second));
  }
}
