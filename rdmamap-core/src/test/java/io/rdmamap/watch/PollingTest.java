package io.rdmamap.watch;

import static com.google.common.collect.Iterables.getLast;
import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.Problem;
import io.rdmamap.support.Heard;
import io.rdmamap.support.WatchedHost;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.HostPreset;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class PollingTest extends WatchedHost {
  @Test
  void turnReadsAboutOneFileAPort() {
    try (FakeHost node = FakeHost.of(HostPreset.GPU_NODE);
        RdmaWatcher quiet = RdmaWatcher.builder(node.host()).start(node.scheduler(), heard)) {
      int ports = quiet.inventory().ports().size();
      node.log().clear();
      node.advance(SECOND);
      assertThat(node.log().opens()).hasSize(ports);
      assertThat(node.log().reads().stream().filter(p -> !p.endsWith("/state")).toList()).isEmpty();

      // Ten minutes take in the counts of lost links and one reread of everything.
      node.advance(Duration.ofSeconds(599));
      assertThat(node.log().reads().size() / (600.0 * ports)).isAtMost(1.4);
      assertThat(heard.take()).isEmpty();
    }
  }

  @Test
  void changeOfStateReadsThatDeviceAlone() {
    watch(polling());
    fake.port("ib", 1).linkDown();
    fake.log().clear();
    assertThat(after(SECOND)).containsExactly(IB_DOWN);
    assertThat(fake.log().under("roce").reads()).hasSize(1);
    assertThat(watcher.inventory()).isEqualTo(fake.host().inventory());

    fake.port("ib", 1).rate("100 Gb/sec (2X HDR)").linkUp();
    assertThat(after(MINUTE))
        .containsExactly(IB_UP, "ib/1: 400 Gb/sec (4X NDR) became 100 Gb/sec (2X HDR)");
  }

  @Test
  void devicesComeGoAndSwapNames() {
    watch(polling());
    fake.device("ib").rename("x");
    fake.device("roce").rename("ib");
    fake.device("x").rename("roce");
    fake.device("soft").unplug();
    assertThat(after(SECOND))
        .containsExactly(
            "soft: removed",
            "roce~: renamed from roce",
            "roce: renamed from ib",
            "ib: renamed from roce~")
        .inOrder();
    fake.device("soft").replug();
    assertThat(after(MINUTE)).containsExactly("soft: added");
    assertThat(watcher.inventory()).isEqualTo(fake.host().inventory());
  }

  @Test
  void reloadBetweenTwoTurnsIsARemovalAndAnAddition() {
    watch(polling());
    fake.device("ib").replug();
    assertThat(after(MINUTE)).containsExactly("ib: removed", "ib: added").inOrder();
  }

  @ParameterizedTest
  @ValueSource(strings = {"roce", "ib", "soft"})
  void flapBetweenTwoTurnsIsReportedOnce(String device) {
    watch(polling().interval(Duration.ofSeconds(10)));
    for (int i = 0; i < 2; i++) {
      fake.port(device, 1).flap();
      assertThat(after(Duration.ofSeconds(10))).containsExactly(device + FLAPPED);
    }
    assertThat(after(MINUTE.multipliedBy(10))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"roce", "ib", "soft"})
  void lossThatWasSeenIsNoFlap(String device) {
    watch(polling());
    FakePort port = fake.port(device, 1);
    port.linkDown();
    assertThat(after(SECOND)).hasSize(1);
    port.linkUp();
    assertThat(after(SECOND)).hasSize(1);
    assertThat(after(MINUTE)).isEmpty();
    port.flap();
    assertThat(after(Duration.ofSeconds(4))).containsExactly(device + FLAPPED);
  }

  @Test
  void resetIsNoFlapAndCountingGoesOnAfterSaturation() {
    FakePort port = fake.port("ib", 1).setCounter("link_downed", 254);
    watch(polling());
    port.flap();
    assertThat(after(MINUTE)).containsExactly("ib" + FLAPPED);
    port.resetCounters();
    assertThat(after(MINUTE)).isEmpty();
    port.flap();
    assertThat(after(MINUTE)).containsExactly("ib" + FLAPPED);
    port.resetCounters();
    assertThat(after(MINUTE)).isEmpty();
  }

  @Test
  void counterThatCanShowNoMoreFlapsIsAProblemUntilItIsReset() {
    FakePort port = fake.port("ib", 1).setCounter("link_downed", 255);
    watch(polling());
    port.flap();
    assertThat(after(MINUTE)).isEmpty();
    Problem stuck = getOnlyElement(getOnlyElement(heard.problems));
    assertThat(stuck.path()).isEqualTo(DEVICES + "ib/ports/1/counters/link_downed");
    assertThat(stuck.message()).contains("flap");

    port.setCounter("link_downed", 254);
    assertThat(after(MINUTE)).isEmpty();
    assertThat(getLast(heard.problems)).isEmpty();
    port.flap();
    assertThat(after(MINUTE)).containsExactly("ib" + FLAPPED);
    assertThat(getLast(heard.problems)).containsExactly(stuck);
  }

  @ParameterizedTest
  @EnumSource
  void onlyAContainerHasNoCountOfFlaps(HostPreset preset) {
    try (FakeHost node = FakeHost.of(preset);
        RdmaWatcher other = RdmaWatcher.builder(node.host()).start(node.scheduler(), heard)) {
      // The pod's other port has a macvlan, whose carrier counts.
      assertThat(other.inventory().problems().stream().map(Problem::device).toList())
          .isEqualTo(preset == HostPreset.POD ? List.of(Optional.of("mlx5_1")) : List.of());
    }
  }

  @Test
  void nameIsGivenUpBeforeItIsTaken() {
    watch(polling());
    fake.device("roce").rename("z");
    fake.device("ib").rename("roce");
    assertThat(after(SECOND))
        .containsExactly("z: renamed from roce", "roce: renamed from ib")
        .inOrder();
  }

  @Test
  void rereadFindsWhatNoStateShows() {
    watch(polling().rereadEvery(MINUTE));
    fake.file(DEVICES + "ib/ports/1/lid", "0x4d\n").netdev("eth0").addAddress("198.51.100.7");
    assertThat(after(MINUTE.minus(SECOND))).isEmpty();
    fake.advance(SECOND);
    assertThat(heard.changes.stream().map(InventoryChange::kind).distinct())
        .containsExactly(InventoryChange.Kind.LID_CHANGED, InventoryChange.Kind.GID_ADDED);
  }

  @Test
  void filterKeepsOtherDevicesUnread() {
    fake.log().clear();
    watch(RdmaWatcher.builder(fake.host().narrow(DeviceFilter.only("ib"))));
    fake.port("soft", 1).linkDown();
    fake.port("ib", 1).linkDown();
    assertThat(after(MINUTE)).containsExactly(IB_DOWN);
    assertThat(fake.log().under("soft").reads()).isEmpty();
  }

  @Test
  void portThatFallsBelowTheFiltersRateIsStillWatched() {
    watch(RdmaWatcher.builder(fake.host().narrow(DeviceFilter.rateAtLeast(400_000_000_000L))));
    fake.port("ib", 1).rate("10 Gb/sec (4X SDR)").linkDown();
    assertThat(after(MINUTE)).contains(IB_DOWN);
    fake.log().clear();
    fake.advance(SECOND);
    assertThat(fake.log().reads()).hasSize(1);
  }

  @Test
  void filterByLinkLayerFollowsARename() {
    watch(RdmaWatcher.builder(fake.host().narrow(DeviceFilter.linkLayer(LinkLayer.INFINIBAND))));
    fake.port("soft", 1).linkDown();
    fake.device("ib").rename("ibp3");
    assertThat(after(MINUTE)).hasSize(1);
    fake.port("ibp3", 1).linkDown();
    assertThat(after(MINUTE)).containsExactly(IB_DOWN.replace("ib/", "ibp3/"));
    fake.log().clear();
    fake.advance(SECOND);
    assertThat(fake.log().reads()).hasSize(1);
  }

  @Test
  void flapOfABondIsReported() {
    try (FakeHost node = FakeHost.of(HostPreset.GPU_NODE)) {
      watcher = RdmaWatcher.builder(node.host()).start(node.scheduler(), heard);
      node.advance(SECOND);
      node.port("mlx5_bond_0", 1).flap();
      node.advance(MINUTE);
      assertThat(heard.take()).containsExactly("mlx5_bond_0" + FLAPPED);
    }
  }

  @Test
  void listenerThatThrowsHearsEverythingElse() {
    Heard throwing =
        new Heard() {
          @Override
          public void onChange(InventoryChange change) {
            super.onChange(change);
            throw new AssertionError("from the listener");
          }

          @Override
          public void onFailure(Throwable failure) {
            super.onFailure(failure);
            throw new IllegalStateException("and again");
          }
        };
    watcher = polling().start(fake.scheduler(), throwing);
    fake.port("ib", 1).linkDown();
    fake.device("soft").unplug();
    fake.advance(SECOND).port("ib", 1).linkUp();
    fake.advance(SECOND);
    assertThat(throwing.take()).containsExactly("soft: removed", IB_DOWN, IB_UP).inOrder();
    assertThat(throwing.failures).hasSize(3);
  }
}
