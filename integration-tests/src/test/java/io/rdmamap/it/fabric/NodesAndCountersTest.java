package io.rdmamap.it.fabric;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.counter.CounterGroup.PORT;
import static io.rdmamap.support.fabric.SmallFabric.reading;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rdmamap.RdmaHost;
import io.rdmamap.counter.Counter;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.counter.Reading;
import io.rdmamap.counter.Scope;
import io.rdmamap.counter.Total;
import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.Fabric;
import io.rdmamap.fabric.FabricNode;
import io.rdmamap.fabric.FabricPort;
import io.rdmamap.health.Evidence;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Severity;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.micrometer.RdmaMetrics;
import io.rdmamap.support.fabric.SmallFabric;
import io.rdmamap.support.fabric.Tap;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.fabric.FakeNode.Counters;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodesAndCountersTest {
  @AutoClose private final SmallFabric small = new SmallFabric();
  private final Fabric fabric = small.fabric;

  private Total<Reading> totalOfFar(String name) {
    return fabric.counters(small.far.guid()).totals(Scope.DEVICE).get(0).counter(PORT, name).get();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0002:c905:0000:0100",
        "0x0002c90500000100",
        " 0X2C90500000100\r\n",
        "0002c90500000102",
        "100",
        "0x64",
        "far mlx5_0",
        "FAR"
      })
  void anAdapterOnTwoSubnetsIsFoundWhole(String text) {
    List<FabricNode> found = fabric.nodes(text).value();

    assertThat(Lists.transform(found, FabricNode::nodeGuid)).containsExactly(small.far.guid());
    List<FabricPort> ports = found.get(0).ports();
    assertThat(Lists.transform(ports, FabricPort::lid)).containsExactly(100, 100);
    assertThat(Lists.transform(ports, port -> port.number() + " via " + port.via()))
        .containsExactly("1 via mlx5_0/1", "2 via mlx5_2/1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "49152", "0x", "0002:c903:0000", "0x0002c9030000003g"})
  void aMistypedGuidOrLidIsRefused(String text) {
    assertThrows(IllegalArgumentException.class, () -> fabric.nodes(text));
  }

  @Test
  void aLidNamesANodeInEachSubnet() {
    assertThat(Lists.transform(fabric.nodes("1").value(), FabricNode::description))
        .containsExactly("left", "right");
  }

  @Test
  void eachSubnetIsAskedOnce() {
    Tap tap = new Tap();
    try (Fabric tapped = Fabric.open(SmallFabric.through(small.fake.host(), tap::on))) {
      assertThat(tapped.nodes().value()).hasSize(6);
    }
    assertThat(tap.sent.stream().filter(Tap.Sent::isWholeTable).count()).isEqualTo(2);
  }

  @Test
  void portsWithOneLidKeepTheirOwnNumbersAndAreSummed() {
    small.far.port(1).setCounter("symbol_error", 7).setCounter("port_xmit_data", -1L << 1);
    small.far.port(2).setCounter("symbol_error", 30).setCounter("port_xmit_data", 5);

    CounterSnapshot snapshot = fabric.counters(small.far.guid());

    assertThat(reading(snapshot, small.far.port(1), "symbol_error")).isEqualTo(Reading.of(7));
    assertThat(reading(snapshot, small.far.port(2), "symbol_error")).isEqualTo(Reading.of(30));
    assertThat(totalOfFar("port_xmit_data").value().toString()).isEqualTo("18446744073709551619");
    assertThat(totalOfFar("symbol_error").isComplete()).isTrue();
    assertThat(snapshot.problems()).isEmpty();
  }

  @Test
  void aLocalPortReadsAsInSysfs() {
    var port = small.fake.port("mlx5_1", 1);
    List<String> names = Lists.transform(sysfs().counters(), Counter::name);
    names.forEach(name -> port.setCounter("counters/" + name, 1 + names.indexOf(name) % 14));

    CounterSet direct =
        fabric.counters(small.fake.host().nodeGuid("mlx5_1").get()).ports().get(0).group(PORT);

    assertThat(Lists.transform(direct.counters(), each -> List.of(each.info(), each.reading())))
        .isEqualTo(
            Lists.transform(sysfs().counters(), each -> List.of(each.info(), each.reading())));
  }

  private CounterSet sysfs() {
    return small.fake.host().counters().requirePort("mlx5_1", 1).group(PORT);
  }

  @ParameterizedTest
  @CsvSource({
    "BASIC, 4294967295 (saturated), 255 (saturated), 15 (saturated), false",
    "EXTENDED, 8589934592, 255 (saturated), 15 (saturated), true",
    "EXTENDED_ERRORS, 8589934592, 300, 15, true"
  })
  void theWidestCountersAreUsed(
      Counters kind, String data, String downs, String integrity, boolean casts) {
    var port = small.left.counters(kind).port(5);
    port.setCounter("port_rcv_data", 1L << 33).setCounter("link_downed", 300);
    port.setCounter("local_link_integrity_errors", 15);

    CounterSnapshot snapshot = fabric.counters(small.left.guid());

    assertThat(snapshot.ports()).hasSize(8);
    assertThat(reading(snapshot, port, "port_rcv_data").toString()).isEqualTo(data);
    assertThat(reading(snapshot, port, "link_downed").toString()).isEqualTo(downs);
    assertThat(reading(snapshot, port, "local_link_integrity_errors").toString())
        .isEqualTo(integrity);
    assertThat(reading(snapshot, port, "unicast_rcv_packets").isAvailable()).isEqualTo(casts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pulled", "lost", "no manager"})
  void anUnreachablePortIsMissingFromTheSum(String fault) {
    small.far.port(1).setCounter("symbol_error", 7);
    small.far.port(2).setCounter("symbol_error", 30);
    switch (fault) {
      case "pulled" -> small.far.port(2).pull();
      case "lost" -> small.far.port(2).lose(1);
      default -> small.right.managerRunning(false);
    }

    PortId second = small.far.port(2).id();
    assertThat(totalOfFar("symbol_error").value()).isEqualTo(Reading.of(7));
    assertThat(totalOfFar("symbol_error").missing()).containsExactly(second);
    assertThat(Lists.transform(fabric.counters(small.far.guid()).problems(), Problem::path))
        .contains(second.toString());
  }

  @Test
  void chosenPortsAreReadAndUnknownOnesAreProblems() {
    PortId unknown = new PortId(small.left.guid().toString(), 9);

    CounterSnapshot snapshot = fabric.counters(List.of(small.left.port(3).id(), unknown));

    assertThat(snapshot.ports()).hasSize(1);
    assertThat(Lists.transform(snapshot.problems(), Problem::path))
        .containsExactly(unknown.toString());
  }

  @ParameterizedTest
  @EnumSource
  void deltasRulesJsonAndMetersWorkUnchanged(Counters kind) {
    var port = small.left.counters(kind).port(3);
    CounterSnapshot before = fabric.counters();
    small.fake.advance(Duration.ofSeconds(2));
    port.advanceCounter("port_xmit_data", 1000).advanceCounter("link_downed", 1);
    CounterSnapshot after = fabric.counters();

    assertThat(after.since(before).port(port.id()).get().traffic().txBytes().perSecond())
        .hasValue(2000.0);
    assertThat(RdmaJson.read(RdmaJson.write(after), CounterSnapshot.class)).isEqualTo(after);
    var ports = fabric.graph().inventory();
    var report =
        HealthPolicy.standard().judge(Evidence.of(ports, after).since(Evidence.of(ports, before)));
    assertThat(
            report.findings().stream()
                .filter(
                    finding ->
                        List.of(Severity.DEGRADED, Severity.FAILED).contains(finding.severity()))
                .map(finding -> finding.rule() + " " + finding.portId().get()))
        .containsExactly("link-flap " + port.id());

    var registry = new SimpleMeterRegistry();
    try (var metrics =
        RdmaMetrics.builder(small.fake.host())
            .timeLimit(Duration.ofMinutes(1))
            .alsoExport(() -> after)
            .build()) {
      metrics.bindTo(registry);
      assertThat(
              registry.getMeters().stream()
                  .filter(
                      meter -> small.left.guid().toString().equals(meter.getId().getTag("device")))
                  .filter(meter -> "3".equals(meter.getId().getTag("port")))
                  .map(meter -> meter.measure().iterator().next().getValue()))
          .containsAtLeast(4000.0, 1.0);
    }
  }

  private static RdmaException refusal(RdmaHost host) {
    try (Fabric fabric = Fabric.open(host)) {
      return assertThrows(RdmaException.class, () -> fabric.counters(new Guid(0x77)));
    }
  }

  @Test
  void eachReasonForNoAnswerIsNamed() {
    RdmaHost host = small.fake.host();
    assertThat(refusal(host)).hasMessageThat().contains("no node on the fabric has the GUID 0000:");

    small.left.managerBusyFor(1000);
    assertThat(refusal(host)).hasMessageThat().containsMatch("not all of it could be asked.*busy");
    small.right.managerBusyFor(1000);
    assertThat(refusal(host))
        .hasMessageThat()
        .startsWith("mlx5_0/1, mlx5_1/1, mlx5_2/1: the subnet administrator at LID 1 is busy");

    small.left.managerRunning(false);
    small.right.managerRunning(false);
    assertThat(refusal(host).kind()).isEqualTo(Problem.Kind.TIMED_OUT);
    assertThat(refusal(host)).hasMessageThat().contains("the subnet manager is running");

    small.net.denyAccess(true);
    assertThat(refusal(host).kind()).isEqualTo(Problem.Kind.DENIED);

    small.fake.devices().forEach(device -> device.port(1).noSubnetManager());
    assertThat(refusal(host)).hasMessageThat().contains("no subnet manager has configured");

    small.fake.devices().forEach(device -> device.port(1).linkDown());
    assertThat(refusal(host))
        .hasMessageThat()
        .isEqualTo("every InfiniBand port of this host is down");

    try (FakeHost roce = FakeHost.builder().mlx5Roce("mlx5_0", "eth0").build()) {
      assertThat(refusal(roce.host()).kind()).isEqualTo(Problem.Kind.UNSUPPORTED);
      assertThat(refusal(roce.host())).hasMessageThat().contains("no InfiniBand port. RoCE");
    }
  }

  @Test
  void aBrieflyBusyAdministratorIsWaitedFor() {
    small.left.managerBusyFor(5);

    assertThat(fabric.nodes().problems()).isEmpty();
    assertThat(small.net.elapsed()).isGreaterThan(Duration.ofMillis(100));
  }

  @Test
  void aCopyOfAnotherMachineOpensNoNode(@TempDir Path folder) {
    assertThat(refusal(RdmaHost.at(small.fake.exportTo(folder))))
        .hasMessageThat()
        .contains("is not this machine's");
  }
}
