package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.PORT;

import com.google.common.base.Ticker;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortState;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.kernel.guest.SimHca;
import io.rdmamap.it.kernel.guest.SimHca.Command;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Counts the calls that reach a driver under the real kernel, for one port. */
class DriverCallsKernelTest {
  private static final Path LIFESPAN =
      Path.of("/sys/class/infiniband/simhca0/ports/1/hw_counters/lifespan");

  /** Emulation is slow, and would otherwise put seconds between two samples. */
  private static final Ticker STILL =
      new Ticker() {
        @Override
        public long read() {
          return 0;
        }
      };

  private final RdmaHost host =
      RdmaHost.builder()
          .ticker(STILL)
          .filter(DeviceFilter.onlyPorts(List.of(SimHca.PORT_1)))
          .build();

  private static int calls(SimHca hca, Runnable work) {
    hca.resetCounts();
    work.run();
    return Arrays.stream(Command.values()).mapToInt(hca::count).sum();
  }

  @Test
  void steadySample(Guest guest) {
    SimHca hca = guest.simhca();
    try (Sampler traffic = host.sampler(CounterSelection.traffic().withPortState());
        Sampler all = host.sampler(CounterSelection.all().withPortState())) {
      traffic.sample();
      assertThat(calls(hca, traffic::sample)).isEqualTo(6);
      // Likewise a slow pass would outlast the cache of hardware counters, and pay for it twice.
      guest.change("echo 10000 >" + LIFESPAN, "echo 10 >" + LIFESPAN);
      all.sample();
      assertThat(calls(hca, all::sample)).isAnyOf(23, 24);
      hca.set(1, "state", 1);
      assertThat(traffic.sample().ports().get(0).state()).isEqualTo(PortState.DOWN);
    }
  }

  @Test
  void listAndDoctor(Guest guest) {
    SimHca hca = guest.simhca();
    guest.change("echo 10000 >" + LIFESPAN, "echo 10 >" + LIFESPAN);
    assertThat(calls(hca, host::inventory)).isEqualTo(7);
    assertThat(calls(hca, () -> host.evidence(HealthPolicy.standard()))).isAnyOf(21, 22);
  }

  @Test
  void driverThatNeverAnswersIsAskedOnceAndDeadFirmwareIsAFailure(Guest guest) {
    SimHca hca = guest.simhca();
    hca.fail(Command.PMA);
    try (Sampler sampler = host.sampler()) {
      assertThat(why(sampler.sample())).isEqualTo(Reading.Reason.UNSUPPORTED);
      calls(hca, sampler::sample);
      assertThat(hca.count(Command.PMA)).isEqualTo(0);
    }
    hca.fail(Command.values());
    assertThat(why(host.counters())).isEqualTo(Reading.Reason.READ_FAILED);
  }

  private static Reading.Reason why(CounterSnapshot snapshot) {
    return snapshot.ports().get(0).reading(PORT, "link_downed").reason().orElseThrow();
  }
}
