package io.rdmamap.it.fabric;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.HARDWARE;
import static io.rdmamap.counter.CounterGroup.PORT;

import com.google.common.collect.Lists;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Change;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.counter.PortDelta;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.PortRole;
import io.rdmamap.fabric.DirectCounters;
import io.rdmamap.fabric.internal.MadSource;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import io.rdmamap.testkit.fabric.FakeFabric;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DirectCountersTest {
  @AutoClose private final FakeHost fake = FakeHost.builder().mlx5("mlx5_0").build();
  private final FakePort port = fake.port("mlx5_0", 1);
  private final List<String> fallbacks = new ArrayList<>();

  private RdmaHost direct(RdmaHost host) {
    return DirectCounters.on(host, (id, why) -> fallbacks.add(why));
  }

  private static List<String> sources(PortCounters port, CounterGroup group) {
    return port.group(group).counters().stream().map(Counter::source).distinct().toList();
  }

  private static List<String> sources(CounterSnapshot snapshot) {
    return sources(snapshot.ports().get(0), PORT);
  }

  private static List<String> readings(CounterSnapshot snapshot) {
    return Lists.transform(
        snapshot.ports(), port -> port.id() + " " + port.counters() + port.traffic() + port.rate());
  }

  @ParameterizedTest
  @EnumSource(HostPreset.class)
  void everyPresetReadsAsItsFilesDo(HostPreset preset) {
    try (FakeHost host = FakeHost.of(preset);
        CounterSource netlink = RdmaNetlink.open(host.host()).asFallback()) {
      host.advance(Duration.ofSeconds(3));
      RdmaHost files = host.host().toBuilder().source(CounterSource.class, netlink).build();

      CounterSnapshot snapshot = direct(files).counters();

      assertThat(readings(snapshot)).isEqualTo(readings(files.counters()));
      assertThat(snapshot.problems()).isEqualTo(files.counters().problems());
      for (PortCounters each : snapshot.ports()) {
        if (each.role() != PortRole.PHYSICAL) {
          assertThat(sources(each, PORT)).doesNotContain("umad");
        }
      }
    }
  }

  @Test
  void sourceServesTheHardwareCountersAndOnlyThoseSelected() {
    port.setCounter("out_of_buffer", 3).setCounter("symbol_error", 4);
    try (CounterSource netlink = RdmaNetlink.open(fake.host())) {
      PortCounters read =
          direct(fake.host().toBuilder().source(CounterSource.class, netlink).build())
              .counters(CounterSelection.named("out_of_buffer", "symbol_error"))
              .ports()
              .get(0);

      assertThat(read.counters().toString()).isEqualTo("[symbol_error=4, out_of_buffer=3]");
      assertThat(sources(read, PORT)).containsExactly("umad");
      assertThat(sources(read, HARDWARE)).containsExactly("netlink");
    }
  }

  @Test
  void changeOfSourceKeepsErrorDeltasAndRestartsTraffic() {
    try (Sampler sampler = direct(fake.host()).sampler()) {
      CounterSnapshot before = sampler.sample();
      FakeFabric.on(fake).denyAccess(true);
      port.receive(4000).advanceCounter("link_downed", 2);
      fake.advance(Duration.ofSeconds(1));

      CounterSnapshot after = sampler.sample();

      assertThat(sources(before)).containsExactly("umad");
      assertThat(sources(after)).containsExactly("sysfs");
      PortDelta delta = after.since(before).ports().get(0);
      assertThat(delta.change(PORT, "link_downed").increase()).hasValue(BigInteger.TWO);
      assertThat(delta.change(PORT, "port_rcv_data").kind()).isEqualTo(Change.Kind.NO_BASELINE);
    }
  }

  @Test
  void portIsTriedAgainLessAndLessOften() {
    FakeFabric.on(fake).denyAccess(true);
    try (Sampler sampler = direct(fake.host()).sampler()) {
      for (int second = 0; second < 70; second += 5) {
        sampler.sample();
        fake.advance(Duration.ofSeconds(5));
      }
      assertThat(fallbacks).hasSize(3);
      FakeFabric.on(fake).denyAccess(false);
      assertThat(sources(sampler.sample())).containsExactly("umad");
    }
  }

  @Test
  void agentThatCountsOtherTrafficIsNotUsed() {
    port.receive(4000);
    MadSource busier = fake.host().source(MadSource.class).orElseThrow();

    try (FakeHost idle = FakeHost.builder().mlx5("mlx5_0").build()) {
      RdmaHost host = idle.host().toBuilder().source(MadSource.class, busier).build();
      assertThat(sources(direct(host).counters())).containsExactly("sysfs");
    }
    assertThat(fallbacks).containsExactly("its agent counts other traffic than its files do");
  }

  @Test
  void unreadableLidCostsNoValue() {
    fake.fail("sys/class/infiniband/mlx5_0/ports/1/lid", Fault.IO_ERROR);

    CounterSnapshot snapshot = direct(fake.host()).counters();

    assertThat(snapshot.problems()).isEmpty();
    assertThat(snapshot.ports().get(0).reading(PORT, "link_downed")).isEqualTo(Reading.of(0));
    assertThat(sources(snapshot)).containsExactly("sysfs");
  }

  @Test
  void copyOfAHostIsNeverAskedByDatagram(@TempDir Path folder) {
    assertThat(sources(direct(RdmaHost.at(fake.exportTo(folder))).counters()))
        .containsExactly("sysfs");
    assertThat(fallbacks.get(0)).contains("is not this machine's");
  }

  @ParameterizedTest
  @ValueSource(strings = {"counters", "watch --count 1 --interval 10ms", "doctor", "metrics"})
  void commandsSayWhyTheyUseSysfs(String command) {
    Outcome outcome = Outcome.ofRdmamap((command + " --direct --simulate roce-server").split(" "));

    assertThat(outcome.status()).isEqualTo(0);
    assertThat(outcome.err().split("through sysfs: it is not InfiniBand", -1)).hasLength(2);
  }

  @Test
  void countersNameTheirSource() {
    assertThat(Outcome.ofRdmamap("counters", "--direct", "--all", "--simulate", "gpu-node").out())
        .containsMatch("(?s)symbol_error[^\n]*from umad.*out_of_buffer[^\n]*from netlink");
  }
}
