package io.rdmamap.cli.internal.fabric;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.cli.internal.output.Destination;
import io.rdmamap.cli.internal.output.Output;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  /** Returns what is shown of requests that end 100 ms apart. */
  private static String shown(int requests, Destination errors) {
    StringWriter err = new StringWriter();
    Output output =
        new Output(
            new PrintWriter(Writer.nullWriter()), new PrintWriter(err), Destination.FILE, errors);
    AtomicLong clock = new AtomicLong();
    ProgressLine line = new ProgressLine(output, () -> clock.addAndGet(100_000_000));
    for (int ended = 1; ended <= requests; ended++) {
      line.accept(ended, requests);
    }
    line.clear();
    return err.toString().replace("\r\033[K", "|");
  }

  @Test
  void onlyLongWorkIsShownAndOnlyOnATerminal() {
    assertThat(shown(5, Destination.TERMINAL))
        .isEqualTo("|Asking the fabric: 4 of 5 requests done|");
    assertThat(shown(3, Destination.TERMINAL)).isEmpty();
    assertThat(shown(5, Destination.PIPE)).isEmpty();
  }
}
