package io.rdmamap.it.kernel;

import static com.google.common.collect.Iterables.getLast;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.it.kernel.Live.HOST;
import static io.rdmamap.it.kernel.guest.Caller.NOBODY;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.InventoryChange;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.call.PushSource;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.kernel.guest.SimHca;
import io.rdmamap.it.kernel.guest.SimHca.Command;
import io.rdmamap.netlink.KernelPushes;
import io.rdmamap.support.Heard;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.watch.RdmaWatcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WatcherKernelTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration DAY = Duration.ofDays(1);

  private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
  private final Heard heard = new Heard();
  private final List<String> seen = new ArrayList<>();

  /** Lends a clock, so that a test of the real host takes its turns one by one. */
  private final FakeHost clock = FakeHost.builder().build();

  @AfterEach
  void stop() {
    scheduler.shutdownNow();
    clock.close();
    assertThat(heard.failures).isEmpty();
  }

  private RdmaWatcher watch(Duration interval, PushSource pushes) {
    return RdmaWatcher.builder(HOST).interval(interval).pushes(pushes).start(scheduler, heard);
  }

  private void expect(String pattern, long deadline) throws InterruptedException {
    while (true) {
      InventoryChange next = heard.changes.poll(deadline - System.nanoTime(), NANOSECONDS);
      assertWithMessage("%s, after %s", pattern, seen).that(next).isNotNull();
      seen.add(next.toString());
      if (next.toString().matches(pattern)) {
        return;
      }
    }
  }

  private void expect(String pattern) throws InterruptedException {
    expect(pattern, System.nanoTime() + MINUTE.toNanos());
  }

  @Test
  void lostLinkAndNewDeviceArriveBeforeTheFirstPollOfAMinute(Guest guest) throws Exception {
    guest.netdev("spare0", "type dummy");
    long firstPoll = System.nanoTime() + MINUTE.toNanos();
    try (RdmaWatcher watcher = watch(MINUTE, KernelPushes.of(HOST))) {
      guest.change("ip link set veth1 down", "ip link set veth1 up");
      expect("rxe0/1: ACTIVE .* became DOWN .*", firstPoll);
      guest.rxe("fresh", "spare0");
      expect("fresh: added", firstPoll);
      assertThat(watcher.inventory().isComplete()).isTrue();
    }
    assertThat(System.nanoTime() - firstPoll).isLessThan(0);
    await(
        "the threads to end",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("rdmamap-pushes")));
  }

  @Test
  void addressesMtusAndRenamesArePushed(Guest guest) throws Exception {
    guest.netdev("spare0", "type dummy");
    guest.netdev("spare0.7", "link spare0 type vlan id 7");
    guest.rxe("fresh", "spare0");
    try (RdmaWatcher watcher = watch(DAY, KernelPushes.of(HOST))) {
      ROOT.sh("ip addr add 198.51.100.7/24 dev spare0.7");
      expect("fresh/1: RoCE v2 GID 198.51.100.7 added at index \\d+");
      ROOT.sh("ip addr add 2001:db8::7/64 dev spare0 nodad");
      expect("fresh/1: RoCE v2 GID 2001:db8::7 added at index \\d+");
      ROOT.sh("ip link del spare0.7");
      expect("fresh/1: RoCE v2 GID 198.51.100.7 removed from index \\d+");
      ROOT.sh("ip link set spare0 mtu 9000");
      expect("fresh/1: MTU 1024 became 4096");
      ROOT.sh("rdma dev set fresh name other");
      expect("other: renamed from fresh");
      ROOT.sh("rdma link del other");
      expect("other: removed");
      assertThat(watcher.inventory().devices()).isEqualTo(HOST.devices());
      assertThat(seen).doesNotContain("fresh: removed");
    }
  }

  @Test
  void overflowOfTheSocketLosesNoChange(Guest guest) throws Exception {
    guest.netdev("noisy0", "type dummy");
    guest.netdev("spare0", "type dummy");
    guest.rxe("fresh", "spare0");
    CompletableFuture<Void> gate = new CompletableFuture<>();
    AtomicInteger overflows = new AtomicInteger();
    // It stalls the socket's reader, and passes on nothing but the overflow.
    PushSource stalled =
        watcher ->
            KernelPushes.of(HOST)
                .subscribe(
                    new PushSource.Receiver() {
                      @Override
                      public void device(String name) {}

                      @Override
                      public void netdev(String name) {
                        gate.join();
                      }

                      @Override
                      public void overflow() {
                        overflows.incrementAndGet();
                        watcher.overflow();
                      }

                      @Override
                      public void failed(RdmaException cause) {
                        watcher.failed(cause);
                      }
                    });
    try (RdmaWatcher watcher = watch(DAY, stalled)) {
      ROOT.sh("seq 1500 1900 | sed 's/^/link set noisy0 mtu /' | ip -batch -");
      ROOT.sh("ip link set spare0 mtu 9000");
      gate.complete(null);
      expect("fresh/1: MTU 1024 became 4096");
      assertThat(overflows.get()).isAtLeast(1);
      assertThat(watcher.inventory().isComplete()).isTrue();
    } finally {
      gate.complete(null);
    }
  }

  @Test
  void flapBetweenTwoTurnsIsReported(Guest guest) {
    guest.netdev("spare0", "type dummy");
    guest.rxe("fresh", "spare0");
    RdmaHost host = HOST.narrow(DeviceFilter.only("fresh"));
    try (RdmaWatcher watcher =
        RdmaWatcher.builder(host).interval(MINUTE).start(clock.scheduler(), heard)) {
      ROOT.sh("ip link set spare0 down; ip link set spare0 up");
      clock.advance(MINUTE);
      assertThat(heard.take()).contains("fresh/1: the link went down and came back");
      assertThat(watcher.inventory().ports().get(0).isActive()).isTrue();
    }
  }

  @Test
  void infiniBandIsPolledCheaplyAndAFailingOrHungDriverIsNoChange(Guest guest) {
    SimHca hca = guest.simhca();
    ExecutorService readers = Executors.newCachedThreadPool();
    RdmaHost host =
        HOST.narrow(DeviceFilter.only(SimHca.DEVICE)).toBuilder()
            .deadline(Deadline.of(Duration.ofSeconds(5), readers))
            .build();
    try (RdmaWatcher watcher = RdmaWatcher.builder(host).start(clock.scheduler(), heard)) {
      hca.resetCounts();
      clock.advance(Duration.ofSeconds(8));
      assertThat(hca.count(Command.QUERY_PORT)).isEqualTo(2 * 8);
      assertThat(hca.count(Command.PMA)).isEqualTo(2 * 2);
      assertThat(hca.count(Command.HW_STATS)).isEqualTo(0);

      hca.set(2, "link_downed", 3);
      clock.advance(Duration.ofSeconds(4));
      assertThat(heard.take()).containsExactly("simhca0/2: the link went down and came back");

      hca.fail(Command.QUERY_PORT, Command.PMA);
      clock.advance(Duration.ofSeconds(4));
      assertThat(watcher.inventory().lacks(SimHca.PORT_1, Problem.Aspect.STATE)).isTrue();
      hca.fail();
      hca.hang(Command.QUERY_PORT);
      clock.advance(Duration.ofSeconds(4));
      assertThat(getLast(getLast(heard.problems)).isHang()).isTrue();
      assertThat(heard.take()).isEmpty();

      hca.set(1, "lid", 77);
      hca.release();
      await(
          "the answer",
          () -> {
            clock.advance(Duration.ofSeconds(1));
            return watcher.inventory().isComplete();
          });
      assertThat(heard.take()).containsExactly("simhca0/1: LID 1 became 77");
    } finally {
      readers.shutdown();
    }
  }

  @Test
  void commandHearsPushesWithNoPrivilege(Guest guest) {
    guest.netdev("spare0", "type dummy");
    guest.rxe("fresh", "spare0");
    guest.start(
        ROOT,
        "sh",
        "-c",
        "while :; do for m in 9000 1500; do ip link set spare0 mtu $m; sleep 2; done; done");
    Outcome outcome =
        NOBODY.rdmamap("events", "--json", "-i", "1h", "--reread", "1h", "-n", "1", "--for", "1m");
    assertThat(outcome.json().get("kind").asText()).isEqualTo("MTU_CHANGED");
    assertThat(outcome.err()).doesNotContain("warning");
  }
}
