package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static io.rdmamap.it.kernel.Live.HOST;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.rdmamap.counter.Change;
import io.rdmamap.counter.CounterChange;
import io.rdmamap.counter.CounterDelta;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.counter.DeviceDelta;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.Guid;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.support.ToolOutput;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ChurnTest {
  /** Each round lends the name of a device with large counts to a new one with none, and back. */
  private static final String ROUNDS =
      """
      for round in $(seq 100); do
        rdma link add fresh type rxe netdev spare0
        rdma dev set rxe0 name aside
        rdma dev set fresh name rxe0
        rdma link del rxe0
        rdma dev set aside name rxe0
      done
      """;

  @Test
  void hundredRoundsGiveNoExceptionFalseRateOrLeak(Guest guest) throws Exception {
    CountersTest.ping(guest, 50);
    guest.netdev("spare0", "type dummy");
    Optional<Guid> busy = HOST.nodeGuid("rxe0");
    Set<List<String>> lineUps = new HashSet<>();
    int samples = 0;
    assertThat(openSysfsFiles()).isEqualTo(0);

    try (Sampler sampler = HOST.sampler()) {
      CounterSnapshot first = sampler.sample();
      int held = openSysfsFiles();
      assertThat(held).isGreaterThan(0);
      Process churn = guest.start(ROOT, "sh", "-ec", ROUNDS);
      CounterSnapshot previous = first;
      while (!churn.waitFor(50, MILLISECONDS)) {
        CounterSnapshot now = sampler.sample();
        checkStill(now.since(previous), busy);
        lineUps.add(now.devices().stream().map(DeviceCounters::name).toList());
        previous = now;
        if (++samples % 50 == 0) {
          assertThat(HOST.inventory().device("rxe1")).isPresent();
          checkStill(HOST.counters().since(first), busy);
        }
      }
      assertThat(churn.exitValue()).isEqualTo(0);

      CounterSnapshot last = sampler.sample();
      checkStill(last.since(first), busy);
      assertThat(last.problems()).isEmpty();
      ToolOutput.checkStatistics(last, Guest.rdma("statistic show"));
      assertThat(openSysfsFiles()).isEqualTo(held);
    }

    assertThat(openSysfsFiles()).isEqualTo(0);
    System.out.println("     " + samples + " samples saw " + lineUps.size() + " sets of names");
    assertThat(lineUps).contains(List.of("aside", "rxe0", "rxe1"));
  }

  /** There is no traffic, so any rise is false, and so is a reset of the device that stays. */
  private static void checkStill(CounterDelta delta, Optional<Guid> busy) {
    for (DeviceDelta device : delta.devices()) {
      boolean stays = device.later().identity().nodeGuid().equals(busy);
      for (CounterChange counter :
          device.ports().stream().flatMap(port -> port.changes().stream()).toList()) {
        Change change = counter.change();
        if (change.perSecond().orElse(0) != 0 || (stays && change.kind() == Change.Kind.RESET)) {
          assertWithMessage("%s of %s: %s", counter.info(), device.name(), change).fail();
        }
      }
    }
  }

  private static int openSysfsFiles() throws IOException {
    int count = 0;
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      try {
        String target = Files.readSymbolicLink(descriptor.toPath()).toString();
        count += target.contains("/infiniband") ? 1 : 0;
      } catch (NoSuchFileException e) {
        // The listing's own descriptor.
      }
    }
    return count;
  }
}
