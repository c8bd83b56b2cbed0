package io.rdmamap.netlink;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static java.time.Duration.ZERO;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.RdmaHost;
import io.rdmamap.device.Problem;
import io.rdmamap.support.WatchedHost;
import io.rdmamap.watch.RdmaWatcher;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PushesTest extends WatchedHost {
  private RdmaWatcher.Builder pushed() {
    return polling().interval(MINUTE).pushes(KernelPushes.of(fake.host()));
  }

  @Test
  void whatTheKernelAnnouncesArrivesAtOnce() {
    watch(pushed());
    fake.port("roce", 1).linkDown();
    assertThat(after(ZERO)).containsExactly("roce/1: ACTIVE (LinkUp) became DOWN (Disabled)");
    fake.device("ib").rename("fast");
    assertThat(after(ZERO)).containsExactly("fast: renamed from ib");
    fake.port("soft", 1).flap();
    assertThat(after(ZERO)).containsExactly("soft" + FLAPPED);
    fake.settings().mtu("eth1", 9000);
    assertThat(after(ZERO)).containsExactly("soft/1: MTU 1024 became 4096");
    fake.device("soft").unplug();
    assertThat(after(ZERO)).containsExactly("soft: removed");
    assertThat(after(MINUTE.multipliedBy(10))).isEmpty();
  }

  @Test
  void firstAddressOfAVlanReachesThePortBeneath() {
    watch(pushed());
    fake.netdev("eth0.7").addAddress("198.51.100.7");
    assertThat(after(ZERO)).hasSize(2);
    assertThat(watcher.inventory()).isEqualTo(fake.host().inventory());
  }

  @Test
  void infiniBandStateWaitsForTheTurn() {
    watch(pushed());
    fake.port("ib", 1).linkDown();
    assertThat(after(MINUTE.minus(SECOND))).isEmpty();
    assertThat(after(SECOND)).containsExactly(IB_DOWN);
  }

  @Test
  void unrelatedNetdevCostsNoReadOfADevice() {
    watch(pushed());
    fake.log().clear();
    fake.netdev("other0").addAddress("203.0.113.9");
    assertThat(after(SECOND.multipliedBy(5))).isEmpty();
    assertThat(fake.log().under("infiniband").reads()).isEmpty();
  }

  @Test
  void gidThatLagsBehindItsPushIsFollowedUp() {
    watch(pushed());
    fake.settings().mtu("eth0", 1500);
    assertThat(after(ZERO)).isEmpty();
    fake.file(DEVICES + "roce/ports/1/gids/3", "0000:0000:0000:0000:0000:0000:0000:0000\n");
    assertThat(after(SECOND)).containsExactly("roce/1: RoCE v2 GID 192.0.2.1 removed from index 3");
  }

  @Test
  void overflowRereadsEverything() {
    watch(pushed());
    fake.overflowPushes(
        () -> {
          fake.settings().mtu("eth0", 9000);
          assertThat(after(SECOND)).isEmpty();
        });
    assertThat(after(ZERO)).containsExactly("roce/1: MTU 1024 became 4096");
  }

  @Test
  void copyGetsNoPushesOfThisKernelAndIsPolled(@TempDir Path folder) {
    watch(polling().pushes(KernelPushes.of(RdmaHost.at(fake.exportTo(folder)))));
    Problem problem = getOnlyElement(getOnlyElement(heard.problems));
    assertThat(problem.kind()).isEqualTo(Problem.Kind.UNSUPPORTED);
    assertThat(problem.message()).contains("is not its sysfs");
    fake.port("ib", 1).linkDown();
    assertThat(after(SECOND)).containsExactly(IB_DOWN);
  }

  @Test
  void listenerMayCloseAndThenNothingIsReadOrSaid() {
    watcher =
        pushed()
            .start(
                fake.scheduler(),
                change -> {
                  heard.onChange(change);
                  watcher.close();
                });
    fake.device("ib").unplug();
    fake.device("soft").unplug();
    assertThat(after(Duration.ZERO)).hasSize(1);
    fake.log().clear();
    fake.port("roce", 1).linkDown();
    assertThat(after(MINUTE.multipliedBy(10))).isEmpty();
    assertThat(fake.log().touched()).isEmpty();
  }

  @Test
  void badSettingsAreRefused() {
    assertThrows(IllegalArgumentException.class, () -> polling().interval(Duration.ZERO));
    assertThrows(IllegalArgumentException.class, () -> polling().rereadEvery(Duration.ofDays(400)));
    fake.scheduler().shutdown();
    assertThrows(RejectedExecutionException.class, () -> watch(pushed()));
  }
}
