package io.rdmamap.it.json;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import io.rdmamap.ethtool.Direction;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.health.HealthReport;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.ethtool.FakeLanes;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Snapshots that travel one by one give the changes that they would have given at home. */
class ShippedSnapshotsTest {
  @AutoClose
  private final FakeHost fake =
      FakeHost.builder().mlx5Roce("mlx5_0", "eth0").mlx5("mlx5_1").build();

  private static <T> T ship(T value, Class<T> type, String boot) {
    return RdmaJson.read(
        RdmaJson.write(value).replaceAll("\"boot\":\"[^\"]*", "\"boot\":\"" + boot), type);
  }

  private CounterSnapshot shipCounters(String boot) {
    return ship(fake.host().counters(), CounterSnapshot.class, boot);
  }

  private static Change received(CounterDelta delta, String device) {
    return delta.port(new PortId(device, 1)).orElseThrow().traffic().rxBytes();
  }

  @Test
  void ratesSurviveAndARenameIsToldFromAReplug() {
    CounterSnapshot earlier = shipCounters("first");
    fake.port("mlx5_0", 1).receive(8000);
    fake.device("mlx5_0").rename("roce0");
    fake.device("mlx5_1").unplug().replug().port(1).receive(4000);
    fake.advance(Duration.ofSeconds(2));
    CounterDelta delta = shipCounters("first").since(earlier);

    assertThat(delta.elapsed()).isEqualTo(Duration.ofSeconds(2));
    assertThat(received(delta, "roce0").perSecond()).hasValue(4000);
    assertThat(received(delta, "mlx5_1").kind()).isEqualTo(Change.Kind.RESET);
  }

  @Test
  void aSavedSnapshotIsABaselineForALiveOne() {
    String saved = RdmaJson.write(fake.host().counters());
    fake.port("mlx5_0", 1).receive(8000);
    CounterSnapshot now = fake.advance(Duration.ofSeconds(4)).host().counters();
    assertThat(
            received(now.since(RdmaJson.read(saved, CounterSnapshot.class)), "mlx5_0").perSecond())
        .hasValue(2000);
  }

  @Test
  void noRateIsMadeAcrossBootsOrWithoutATime() {
    String untimed = Outcome.ofRdmamap("counters", "--simulate", "roce-server", "--json").text();
    CounterSnapshot live = fake.host().counters();
    for (CounterSnapshot earlier :
        List.of(shipCounters("first"), RdmaJson.read(untimed, CounterSnapshot.class))) {
      for (CounterSnapshot later :
          List.of(live, shipCounters("second"), RdmaJson.read(untimed, CounterSnapshot.class))) {
        assertThat(assertThrows(IllegalArgumentException.class, () -> later.since(earlier)))
            .hasMessageThat()
            .contains("share no clock");
      }
    }
  }

  @Test
  void lanesGiveTheSameChanges() {
    LaneReader reader = LaneReader.of(fake.host());
    LaneSnapshot earlier = reader.snapshot();
    FakeLanes.on(fake).netdev("eth0").pauseStorm(Direction.RX, 3, 0.5);
    fake.advance(Duration.ofSeconds(2));
    LaneSnapshot later = reader.snapshot();
    LaneSnapshot shipped = ship(later, LaneSnapshot.class, "first");

    assertThat(shipped.since(ship(earlier, LaneSnapshot.class, "first")))
        .isEqualTo(later.since(earlier));
    assertThrows(IllegalArgumentException.class, () -> shipped.since(earlier));
  }

  @Test
  void whatTheCommandPrintsReads() {
    try (FakeHost server = FakeHost.of(HostPreset.ROCE_SERVER);
        RdmaNetlink netlink = RdmaNetlink.open(server.host())) {
      assertThat(printed("list", Inventory.class)).isEqualTo(server.host().inventory());
      assertThat(printed("counters", CounterSnapshot.class)).isEqualTo(server.host().counters());
      assertThat(printed("connections", Listing.class)).isEqualTo(netlink.connections());
      assertThat(printed("doctor", HealthReport.class).portIds())
          .isEqualTo(server.host().portIds());
    }
  }

  private static <T> T printed(String command, Class<T> type) {
    return RdmaJson.read(
        Outcome.ofRdmamap(command, "--simulate", "roce-server", "--json").out(), type);
  }

  @Test
  void aReplugAndARenameAreSeenWhicheverSnapshotWasSaved() {
    CounterSnapshot prolog = fake.host().counters();
    fake.device("mlx5_1").unplug().replug().port(1).receive(4000);
    fake.device("mlx5_0").rename("roce0").port(1).receive(8000);
    CounterSnapshot epilog = fake.advance(Duration.ofSeconds(2)).host().counters();
    CounterDelta original = epilog.since(prolog);
    assertThat(received(original, "mlx5_1").kind()).isEqualTo(Change.Kind.RESET);
    assertThat(epilog.since(RdmaJson.read(RdmaJson.write(prolog), CounterSnapshot.class)))
        .isEqualTo(original);
    assertThat(RdmaJson.read(RdmaJson.write(epilog), CounterSnapshot.class).since(prolog))
        .isEqualTo(original);
  }
}
