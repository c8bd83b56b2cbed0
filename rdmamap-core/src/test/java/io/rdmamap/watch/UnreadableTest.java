package io.rdmamap.watch;

import static com.google.common.collect.Iterables.getLast;
import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.support.Await.await;

import io.rdmamap.Deadline;
import io.rdmamap.device.Inventory;
import io.rdmamap.support.WatchedHost;
import io.rdmamap.testkit.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be read gives no false change, and hides no true one for good. */
@Tag("slow")
class UnreadableTest extends WatchedHost {
  @Test
  void noMixtureOfFaultsGivesAChange() {
    fake.log().clear();
    watch(polling().rereadEvery(SECOND));
    Inventory whole = watcher.inventory();
    TreeSet<String> used = new TreeSet<>(fake.log().listings());
    used.addAll(fake.log().reads());
    used.removeIf(path -> path.matches(".*/gids/\\d\\d+") || !path.startsWith("/sys/"));
    List<String> paths = List.copyOf(used);
    Random random = new Random(16);
    List<String> broken = new ArrayList<>();
    for (String path : paths) {
      broken.add(path);
      broken.add(paths.get(random.nextInt(paths.size())));
      for (String each : broken) {
        fake.fail(each, random.nextBoolean() ? Fault.PERMISSION_DENIED : Fault.IO_ERROR);
      }
      assertWithMessage("with %s", broken).that(after(SECOND)).isEmpty();
      broken.forEach(fake::heal);
      broken.clear();
    }
    assertThat(after(SECOND)).isEmpty();
    assertThat(watcher.inventory()).isEqualTo(whole);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ib/ports/1/state", "ib/ports/1", "ib/ports", "ib", ""})
  void changeWhileUnreadableIsReportedAfterwards(String path) {
    watch(polling());
    fake.fail(DEVICES + path, Fault.PERMISSION_DENIED);
    assertThat(after(MINUTE)).isEmpty();
    assertThat(getOnlyElement(heard.problems)).isNotEmpty();

    fake.file(DEVICES + "ib/ports/1/state", "2: INIT\n").heal(DEVICES + path);
    assertThat(after(SECOND)).containsExactly("ib/1: ACTIVE (LinkUp) became INIT (LinkUp)");
    assertThat(getLast(heard.problems)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "ib/ports/1/state, ib/1: UNKNOWN (LinkUp) became ACTIVE (LinkUp)",
    "ib/ports/1/rate, ib/1: an unknown rate became 400 Gb/sec (4X NDR)",
    "ib/ports/1/gids/0, ib/1: IB GID",
    "ib/ports, ib/1: added",
    "ib, ib/1: added"
  })
  void firstSightOfWhatWasUnreadableIsReported(String path, String change) {
    fake.fail(DEVICES + path, Fault.PERMISSION_DENIED);
    watch(polling().rereadEvery(SECOND));
    assertThat(after(SECOND)).isEmpty();
    fake.heal(DEVICES + path);
    assertThat(getOnlyElement(after(SECOND))).startsWith(change);
    assertThat(watcher.inventory()).isEqualTo(fake.host().inventory());
    fake.port("ib", 1).linkDown();
    assertThat(after(SECOND)).containsExactly(IB_DOWN);
  }

  @Test
  void flapWhileItsCounterIsUnreadableIsReportedAfterwards() {
    watch(polling());
    String counter = DEVICES + "ib/ports/1/counters/link_downed";
    fake.fail(counter, Fault.INVALID_ARGUMENT).port("ib", 1).flap();
    assertThat(after(MINUTE)).isEmpty();
    fake.heal(counter);
    assertThat(after(MINUTE)).containsExactly("ib" + FLAPPED);
  }

  @Test
  void hungAdapterIsAProblemAndHoldsUpNoOther() {
    ExecutorService readers = Executors.newCachedThreadPool();
    try {
      Deadline deadline = Deadline.of(Duration.ofMillis(1500), readers);
      watch(RdmaWatcher.builder(fake.host().toBuilder().deadline(deadline).build()));
      fake.device("ib").hang();
      fake.port("ib", 1).linkDown();
      fake.device("soft").unplug();
      assertThat(after(SECOND.multipliedBy(10))).containsExactly("soft: removed");
      assertThat(getOnlyElement(getOnlyElement(heard.problems)).isHang()).isTrue();
      assertThat(fake.stuckReads()).hasSize(1);

      fake.device("ib").release();
      await(
          "the answer",
          () -> {
            fake.advance(SECOND);
            return !heard.changes.isEmpty();
          });
      assertThat(heard.take()).containsExactly(IB_DOWN);
      assertThat(getLast(heard.problems)).isEmpty();
    } finally {
      fake.device("ib").release();
      readers.shutdown();
    }
  }
}
