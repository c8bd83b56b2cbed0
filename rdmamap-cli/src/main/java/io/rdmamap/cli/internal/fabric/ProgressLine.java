package io.rdmamap.cli.internal.fabric;

import io.rdmamap.cli.internal.output.Output;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/** Shows long work on one line of a terminal, and takes the line away afterwards. */
final class ProgressLine implements BiConsumer<Integer, Integer> {
  private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(250);
  private static final String ERASE = "\r\033[K";

  private final Output output;
  private final LongSupplier clock;
  private boolean running;
  private boolean shown;
  private long lastDrawn;

  ProgressLine(Output output, LongSupplier clock) {
    this.output = output;
    this.clock = clock;
  }

  @Override
  public synchronized void accept(Integer ended, Integer asked) {
    long now = clock.getAsLong();
    if (!running) {
      running = true;
      lastDrawn = now;
    } else if (now - lastDrawn >= PAUSE && output.errorsGoToTerminal()) {
      lastDrawn = now;
      shown = true;
      draw("Asking the fabric: " + ended + " of " + asked + " requests done");
    }
  }

  synchronized void clear() {
    if (shown) {
      draw("");
    }
    shown = false;
    running = false;
  }

  private void draw(String text) {
    output.err().print(ERASE + text);
    output.err().flush();
  }
}
