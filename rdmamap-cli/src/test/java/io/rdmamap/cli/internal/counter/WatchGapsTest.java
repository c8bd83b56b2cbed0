package io.rdmamap.cli.internal.counter;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Totals;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How {@code watch} shows counters that it could not read. */
class WatchGapsTest {
  private static final String A = "/sys/class/infiniband/a";
  private static final String COUNTERS = A + "/ports/1/counters/";

  private final FakeHost fake =
      FakeHost.builder()
          .mlx5("a")
          .device(DeviceProfile.MLX5, "b", device -> device.sameAdapterAs("a"))
          .mlx5("c")
          .build();

  @AfterEach
  void close() {
    fake.assertNoOpenHandles();
    fake.close();
  }

  private static <T> List<String> incomplete(List<Totals<T>> totals) {
    return totals.stream()
        .filter(each -> !each.traffic().rxBytes().isComplete())
        .map(Totals::name)
        .toList();
  }

  @Test
  void fullDataCounterOfTheBasicSetIsNotIdle(@TempDir Path temp) {
    for (String name : List.of("unicast_rcv", "unicast_xmit", "multicast_rcv", "multicast_xmit")) {
      fake.remove(COUNTERS + name + "_packets");
    }
    fake.port("a", 1).receive(1L << 40, 1);
    CounterSnapshot before = fake.host().counters(CounterSelection.traffic());
    CounterDelta delta =
        fake.advance(Duration.ofSeconds(1))
            .host()
            .counters(CounterSelection.traffic())
            .since(before);
    PortDelta port = delta.requirePort("a", 1);
    assertThat(port.traffic().rxBytes().kind()).isEqualTo(Change.Kind.SATURATED);
    assertThat(port.rxUtilization()).isEmpty();
    assertThat(incomplete(delta.totals(Scope.HOST))).containsExactly("host");
    String root = fake.exportTo(temp.resolve("root")).toString();
    assertThat(Outcome.ofRdmamap("watch", "-n", "1", "-i", "1ms", "--root", root).text())
        .contains("port_rcv_data saturated");
  }
}
