package io.rdmamap.examples;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.counter.CounterGroup;
import io.rdmamap.netlink.Owner;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.netlink.FakeConnections;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayDeque;
import org.junit.jupiter.api.Test;

class ConnectionsAndQueuesTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(printed, true, UTF_8);

  @Test
  void whoIsConnected() {
    try (var fake = FakeHost.builder().mlx5("mlx5_0").mlx5("mlx5_1").build()) {
      var server = Owner.process(4211, "storaged");
      var connections = FakeConnections.on(fake).listen(server, "0.0.0.0:4420");
      connections.connect(fake.port("mlx5_0", 1), server, "192.0.2.1:4420", "192.0.2.7:50112");
      WhoIsConnected.print(fake.host(), out);
    }
    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "4211/storaged LISTEN 0.0.0.0:4420 on [mlx5_0, mlx5_1]",
            "4211/storaged CONNECT 192.0.2.1:4420 on [mlx5_0]");
  }

  @Test
  void countersInAPod() {
    try (var fake = FakeHost.of(HostPreset.POD)) {
      fake.port("mlx5_0", 1).setCounter("out_of_buffer", 3);
      var port = CountersInAPod.read(fake.host()).ports().get(0);
      assertThat(port.reading(CounterGroup.HARDWARE, "out_of_buffer").longValueExact())
          .isEqualTo(3);
    }
  }

  @Test
  void findOverruns() {
    byte[] log = "boot\n[ 9.000001] rxe0: cq#2 rxe_cq_post: queue full\n".getBytes(UTF_8);
    try (var fake = FakeHost.of(HostPreset.LAPTOP)) {
      FindOverruns.print(fake.host(), new ByteArrayInputStream(log), out);
    }
    assertThat(printed.toString(UTF_8).lines()).containsExactly("rxe0: line 2");
  }

  @Test
  void pacedSender() {
    var verbs =
        new PacedSender.Verbs() {
          final ArrayDeque<Boolean> queue = new ArrayDeque<>();
          int posted;

          @Override
          public void postSend(boolean signalled) {
            queue.add(signalled);
            posted++;
            assertThat(queue.size()).isAtMost(7);
          }

          @Override
          public boolean pollSend() {
            return queue.remove(); // Throws if the sender waits for what will never come.
          }
        };
    assertThat(PacedSender.send(verbs, 100, 7, 32).highWaterMark()).isEqualTo(7);
    assertThat(verbs.posted).isEqualTo(100);
  }
}
