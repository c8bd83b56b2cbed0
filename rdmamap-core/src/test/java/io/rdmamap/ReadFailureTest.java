package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Ticker;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.DeviceCounters;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.value.PortBuilder;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Failures that plain jimfs cannot give. */
class ReadFailureTest {
  private final FakeHost fake = FakeHost.builder().mlx5("mlx5_1").mlx5("mlx5_12").build();

  @AfterEach
  void close() {
    fake.assertNoOpenHandles();
    fake.close();
  }

  @Test
  void unreadableClassDoesNotLookLikeNoDevices() {
    fake.fail("sys/class/infiniband", Fault.PERMISSION_DENIED);
    assertThat(assertThrows(RdmaException.class, fake.host()::devices))
        .hasMessageThat()
        .containsMatch("cannot list /sys/class/infiniband.*permission denied");
    assertThrows(RdmaException.class, fake.host()::counters);
  }

  @Test
  void rateThatCannotBeReadKeepsThePort() {
    RdmaPort healthy = fake.host().inventory().ports().get(0);
    fake.fail("sys/class/infiniband/mlx5_1/ports/1/rate", Fault.INVALID_ARGUMENT);
    assertThat(fake.host().inventory().ports().get(0))
        .isEqualTo(PortBuilder.from(healthy).rate(null).build());
  }

  @Test
  void nothingOfAnExcludedDeviceIsTouched() {
    RdmaHost host = fake.host().toBuilder().filter(DeviceFilter.only("mlx5_1")).build();
    assertThat(host.devices()).hasSize(1);
    assertThat(host.counters().ports()).hasSize(1);
    assertThat(host.device("mlx5_12")).isEmpty();
    assertThat(fake.log().under("mlx5_12").touched()).isEmpty();
  }

  @Test
  void lookUpsReadOnlyTheirOwnDevice() {
    RdmaDevice device = fake.host().device("mlx5_1").orElseThrow();
    assertThat(fake.host().devicesAt(device.pciAddress().orElseThrow())).containsExactly(device);
    assertThat(fake.host().portsOf(device.netdevs().get(0)))
        .containsExactly(new PortId("mlx5_1", 1));
    assertThat(fake.log().under("mlx5_12").touched()).isEmpty();
  }

  @Test
  void deviceThatVanishesWhileItIsReadIsReportedOnce() {
    // The sampler reads the clock once to start, and twice for each device.
    Ticker unplugging =
        new Ticker() {
          private int calls;

          @Override
          public long read() {
            if (++calls == 3) {
              fake.device("mlx5_1").unplug();
            }
            return calls;
          }
        };
    CounterSnapshot snapshot = fake.host().toBuilder().ticker(unplugging).build().counters();
    assertThat(snapshot.devices().stream().map(DeviceCounters::name)).containsExactly("mlx5_12");
    assertThat(snapshot.problems())
        .containsExactly(
            Problem.of(
                "/sys/class/infiniband/mlx5_1",
                "the device was removed or renamed while it was being read"));
  }
}
