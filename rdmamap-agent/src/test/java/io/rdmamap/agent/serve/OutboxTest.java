package io.rdmamap.agent.serve;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.base.Strings;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private final Outbox outbox = new Outbox();

  private static String page(int number) {
    return Strings.padEnd("" + number, 1 << 20, ' ');
  }

  @Test
  void theOldestSenderIsCutOffOnceTooManyPagesAreUnsent() {
    IntStream.range(0, 100).forEach(i -> outbox.end(outbox.begin(page(i))));
    IntStream.range(0, 8).forEach(i -> outbox.begin(page(i)));
    assertThat(outbox.begin(page(7))).isSameInstanceAs(outbox.begin(page(7)));
    assertThat(Thread.interrupted()).isFalse();

    outbox.begin(page(8));
    assertThat(Thread.interrupted()).isTrue();
  }
}
