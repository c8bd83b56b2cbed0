package io.rdmamap.cli.internal.event;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.Problem;
import io.rdmamap.watch.InventoryListener;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Carries what a watcher hears to the command's own thread, which prints it. */
final class EventPrinter implements InventoryListener {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  /** Once this many wait for a slow reader, the watcher waits too. */
  private static final int MOST_WAITING = 10_000;

  private final BlockingQueue<Runnable> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
  private final Output output;
  private final boolean json;
  private long left;
  private Set<Problem> warned = Set.of();

  EventPrinter(Output output, boolean json, long count) {
    this.output = output;
    this.json = json;
    this.left = count;
  }

  /** Returns early if enough changes were printed, or the output has closed. */
  void printFor(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    while (left > 0 && output.flush()) {
      long rest = nanos - (System.nanoTime() - start);
      Runnable next = rest > 0 ? waiting.poll(rest, NANOSECONDS) : null;
      if (next == null) {
        return;
      }
      next.run();
    }
  }

  @Override
  public void onChange(InventoryChange change) {
    String time = TIME.format(Instant.now());
    enqueue(
        () -> {
          left--;
          if (json) {
            output.jsonLine(Json.timed(change, time));
          } else {
            output.line(time + " " + change);
          }
        });
  }

  @Override
  public void onProblems(List<Problem> problems) {
    enqueue(
        () -> {
          Set<Problem> current = ImmutableSet.copyOf(problems);
          output.problems(Sets.difference(current, warned));
          Sets.difference(paths(warned), paths(current))
              .forEach(path -> output.note("no longer a problem: " + path));
          warned = current;
        });
  }

  private static Set<String> paths(Set<Problem> problems) {
    return problems.stream().map(Problem::path).collect(ImmutableSet.toImmutableSet());
  }

  @Override
  public void onFailure(Throwable failure) {
    enqueue(
        () -> {
          Throwables.throwIfUnchecked(failure);
          throw new IllegalStateException(failure);
        });
  }

  private void enqueue(Runnable print) {
    try {
      waiting.put(print);
    } catch (InterruptedException commandEnded) {
      Thread.currentThread().interrupt();
    }
  }
}
