package io.rdmamap.micrometer;

import com.google.common.base.Ticker;
import org.jspecify.annotations.Nullable;

/** The one sample that all meters read, taken anew when it is too old. Thread-safe. */
final class SharedSample {
  private static final Readout NOTHING = new Readout();

  private record Taken(Readout readout, long endNanos) {}

  private final Object lock = new Object();
  private final Sources sources;
  private final Ticker ticker;
  private final long maxAgeNanos;
  private volatile @Nullable Taken latest;

  /** Replaced whenever a sample begins, so that a caller can tell that one began as it waited. */
  private volatile Object generation = new Object();

  private boolean closed;

  SharedSample(Settings settings) {
    sources = new Sources(settings);
    ticker = settings.host().ticker();
    maxAgeNanos = settings.maxAge().toNanos();
  }

  /** Returns a sample that is within the maximum age. */
  @SuppressWarnings("ReferenceEquality") // Asks whether another thread has replaced the sample.
  Readout recent() {
    Taken seen = latest;
    if (seen != null && ticker.read() - seen.endNanos() < maxAgeNanos) {
      return seen.readout();
    }
    synchronized (lock) {
      if (latest == seen) {
        take();
      }
      return latest();
    }
  }

  /** Sees to it that the latest sample began after this call did. Callers who wait share one. */
  void renew() {
    Object before = generation;
    synchronized (lock) {
      if (generation == before) {
        take();
      }
    }
  }

  /** Returns the latest sample, however old, without reading. */
  Readout latest() {
    Taken seen = latest;
    return seen == null ? NOTHING : seen.readout();
  }

  private void take() {
    if (!closed) {
      generation = new Object();
      Readout readout = sources.read();
      // The age counts from the end, or a slow sample would expire before a scrape could use it.
      latest = new Taken(readout, ticker.read());
    }
  }

  void close() {
    synchronized (lock) {
      if (!closed) {
        closed = true;
        latest = null;
        sources.close();
      }
    }
  }
}
