package io.rdmamap.fabric;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rdmamap.Answer;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.support.fabric.Tap;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hung local devices, and callers that wait for their turn. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WaitsTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  @AutoClose private final SmallFabric small = new SmallFabric();
  private final Tap tap = new Tap();
  private final RdmaHost patient = SmallFabric.through(small.fake.host(), tap::on);
  private final RdmaHost timed =
      patient.toBuilder().deadline(Deadline.of(Duration.ofSeconds(1), threads)).build();
  private final CountDownLatch release = new CountDownLatch(1);

  @AfterEach
  void letGo() {
    release.countDown();
    threads.shutdown();
  }

  private Future<Answer<ImmutableList<FabricNode>>> occupy(Fabric fabric)
      throws InterruptedException {
    CountDownLatch busy = new CountDownLatch(1);
    tap.meddle =
        real -> {
          busy.countDown();
          Uninterruptibles.awaitUninterruptibly(release);
          return List.of(real);
        };
    Future<Answer<ImmutableList<FabricNode>>> call = threads.submit(() -> fabric.nodes());
    busy.await();
    return call;
  }

  /** Interrupts a thread once it waits, and returns whether it kept the status. */
  private static boolean interrupt(Runnable waiter) throws Exception {
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              waiter.run();
              return Thread.interrupted();
            });
    Thread thread = new Thread(task);
    thread.start();
    while (thread.getState() == Thread.State.RUNNABLE) {
      Thread.sleep(1);
    }
    thread.interrupt();
    return task.get();
  }

  private void assertTheCallEndsWellAndCloses(Future<Answer<ImmutableList<FabricNode>>> call)
      throws Exception {
    assertThat(tap.closings.get()).isEqualTo(0);
    release.countDown();
    assertThat(call.get().value()).hasSize(6);
    assertThat(tap.closings.get()).isEqualTo(1);
  }

  @Test
  void anInterruptEndsTheWaitForATurn() throws Exception {
    Fabric fabric = Fabric.open(patient);
    Future<Answer<ImmutableList<FabricNode>>> call = occupy(fabric);

    assertThat(interrupt(() -> assertThrows(RdmaException.class, fabric::graph))).isTrue();
    assertThat(interrupt(fabric::close)).isTrue();

    assertTheCallEndsWellAndCloses(call);
    assertThrows(IllegalStateException.class, fabric::graph);
  }

  @Test
  void theDeadlineEndsTheWaitForATurn() throws Exception {
    Fabric fabric = Fabric.open(timed);
    Future<Answer<ImmutableList<FabricNode>>> call = occupy(fabric);

    assertThat(assertThrows(RdmaException.class, fabric::sweep).kind())
        .isEqualTo(Problem.Kind.TIMED_OUT);
    fabric.close();

    assertTheCallEndsWellAndCloses(call);
  }

  @Test
  void theDeadlineEndsTheWaitForTheKernelToClose() {
    tap.onClose = () -> Uninterruptibles.awaitUninterruptibly(release);
    Fabric fabric = Fabric.open(timed);

    fabric.close();
    fabric.close();

    assertThat(tap.closings.get()).isEqualTo(1);
  }

  @Test
  void itClosesOnAnInterruptedThreadAndWithNoExecutor() {
    threads.shutdown();
    Thread.currentThread().interrupt();

    Fabric.open(timed).close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(tap.closings.get()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ports", "ports/1/pkeys", "ports/1/sm_sl"})
  void aHungDeviceCostsOnlyItself(String files) {
    small.far.port(1).setCounter("symbol_error", 3);
    small.fake.hang("/sys/class/infiniband/mlx5_0/" + files);

    try (Fabric fabric = Fabric.open(timed)) {
      Sweep sweep = fabric.sweep();

      assertThat(sweep.graph().nodes()).hasSize(6);
      assertThat(sweep.errors()).hasSize(1);
      assertThat(Lists.transform(sweep.problems(), each -> each.kind() + " " + each.device().get()))
          .containsExactly("TIMED_OUT mlx5_0");
      assertThat(fabric.localLinks().value().keySet())
          .containsExactly(PortId.parse("mlx5_1/1"), PortId.parse("mlx5_2/1"));
    }
  }

  @Test
  void silenceIsNotWaitedForBeyondTheDeadline() {
    small.far.silent(true);
    try (Fabric fabric = Fabric.open(timed)) {
      assertThat(fabric.sweep().problems()).hasSize(1);
    }
    assertThat(small.net.elapsed()).isLessThan(Duration.ofMillis(1050));
  }
}
