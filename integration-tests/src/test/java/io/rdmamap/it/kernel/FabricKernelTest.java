package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.PORT;
import static io.rdmamap.it.kernel.Live.HOST;
import static io.rdmamap.it.kernel.guest.Caller.NOBODY;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.FabricPort;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.kernel.guest.SimHca;
import io.rdmamap.support.cli.Outcome;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real ib_umad: its framing, RMPP and time-outs, under a real opensm. */
class FabricKernelTest {
  private static final Guid NODE = new Guid(SimHca.NODE_GUID);

  private static Fabric patient() {
    return Fabric.builder(HOST).timeout(Duration.ofSeconds(16)).open();
  }

  private static List<String> readings(CounterSet set) {
    return Lists.transform(set.counters(), each -> each.info().bits() + " " + each);
  }

  private static void assertEqualsSysfs(CounterSnapshot snapshot) {
    assertThat(snapshot.problems()).isEmpty();
    CounterSnapshot sysfs = HOST.narrow(DeviceFilter.only(SimHca.DEVICE)).counters();
    for (int port = 1; port <= 2; port++) {
      assertThat(readings(snapshot.requirePort(NODE.toString(), port).group(PORT)))
          .isEqualTo(readings(sysfs.requirePort(SimHca.DEVICE, port).group(PORT)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0x200", "0x400", "0"})
  void bothPortsEqualSysfs(String capabilities, Guest guest) {
    SimHca hca = guest.simhca("pma_caps=" + capabilities);
    hca.startSubnetManager();
    int value = 0;
    for (Counter counter : HOST.counters().requirePort(SimHca.DEVICE, 1).group(PORT).counters()) {
      hca.set(1, counter.name(), 1 + value++ % 14);
      hca.set(2, counter.name(), (1L << 40) + value);
    }

    try (Fabric fabric = patient()) {
      assertEqualsSysfs(fabric.counters(NODE));
    }
  }

  @Test
  void tablesArriveWholeAndLostPacketsAreSentAgain(Guest guest) {
    SimHca hca = guest.simhca();
    hca.startSubnetManager();
    hca.set(2, "symbol_error", 7);

    try (Fabric fabric = patient()) {
      // Two node records take two RMPP segments.
      List<FabricPort> ports = fabric.nodes().value().get(0).ports();
      assertThat(Lists.transform(ports, port -> port.lid() + "\n"))
          .containsExactlyElementsIn(
              ROOT.sh("saquery -C simhca0 -P 2 | sed -n 's/^\\s*lid\\.*//p'").split("(?<=\n)"));
      assertThat(fabric.graph().links()).hasSize(1);
      assertThat(fabric.localLinks().value().get(SimHca.PORT_2).b().id())
          .isEqualTo(new PortId(NODE.toString(), 1));
      assertThat(fabric.sweep().errors().get(0).end().port()).isEqualTo(2);

      assertThat(openNodes()).matches("(/dev/infiniband/umad\\d+\n){2}");

      hca.drop(3);
      assertEqualsSysfs(fabric.counters(NODE));
      assertThat(ROOT.sh("cat /sys/module/simhca/parameters/drop")).isEqualTo("0\n");
    }
    assertThat(openNodes()).isEmpty();
  }

  private static String openNodes() {
    long pid = ProcessHandle.current().pid();
    return ROOT.sh("ls -l /proc/" + pid + "/fd | grep -o '/dev/infiniband/.*' || true");
  }

  @Test
  void silenceIsATimeOut(Guest guest) {
    SimHca hca = guest.simhca();
    Process opensm = hca.startSubnetManager();
    hca.fail(SimHca.Command.PMA);
    hca.resetCounts();

    try (Fabric fabric = Fabric.open(HOST)) {
      assertThat(Lists.transform(fabric.counters(NODE).problems(), Problem::kind))
          .containsExactly(Problem.Kind.TIMED_OUT);
      assertThat(hca.count(SimHca.Command.PMA)).isAtMost(2 * 8);

      Caller.stop(opensm);
      assertThat(assertThrows(RdmaException.class, fabric::nodes))
          .hasMessageThat()
          .contains("the subnet administrator at LID");
    }
  }

  @Test
  void refusalsNameTheirCause(Guest guest) {
    try (Fabric fabric = Fabric.open(HOST)) {
      assertThat(assertThrows(RdmaException.class, fabric::nodes))
          .hasMessageThat()
          .contains("no InfiniBand port. RoCE");
    }
    guest.simhca().startSubnetManager();

    Outcome outcome = NOBODY.rdmamap("fabric", "nodes");

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).containsMatch("/dev/infiniband/umad\\d+: permission denied");
  }
}
