package io.rdmamap.health;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.support.Examination;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StateRulesTest extends Examination {
  private void useTwoRails() {
    use(FakeHost.builder().mlx5("ib").mlx5("ib2").mlx5Roce("roce", "eth0"));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "POD")
  void presetsAreHealthy(HostPreset preset) {
    use(FakeHost.builder().preset(preset));
    assertThat(reasons(over(60, () -> {}))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"MLX5_ROCE", "BNXT_RE", "IONIC", "MLX4_ROCE"})
  void aFlapInTheIntervalFailsOnceOnAnyDriver(DeviceProfile profile) {
    use(FakeHost.builder().device(profile, "nic"));
    fake.port("nic", 1).linkDown();
    assertThat(over(10, () -> fake.port("nic", 1).linkUp()).findingsOfRule("carrier-flap"))
        .isEmpty();
    assertThat(reasons(over(10, () -> {}))).isEmpty();
    assertThat(reasons(over(10, () -> fake.port("nic", 1).flap())))
        .containsExactly(
            profile == DeviceProfile.MLX5_ROCE
                ? "FAILED link-flap nic"
                : "FAILED carrier-flap nic");
  }

  @Test
  void aVfThatComesBackInTheIntervalIsNoFault() {
    use(FakeHost.builder().preset(HostPreset.SRIOV_HOST));
    fake.device("mlx5_1").unplug();
    assertThat(reasons(over(10, () -> fake.device("mlx5_1").replug()))).isEmpty();
    assertThat(reasons(over(10, () -> fake.device("mlx5_1").unplug().replug()))).isEmpty();
  }

  @Test
  void noDataIsUnknown() {
    policy.scope(DeviceFilter.only("other"));
    assertThat(now().verdict()).isEqualTo(Verdict.UNKNOWN);
    policy.scope(DeviceFilter.all());
    use(FakeHost.builder());
    assertThat(now().verdict()).isEqualTo(Verdict.UNKNOWN);
    policy.expectActivePorts(1);
    assertThat(now().verdict()).isEqualTo(Verdict.FAILED);
  }

  @Test
  void unreadableStateIsUnknownUnlessAFaultIsKnown() {
    useTwoRails();
    fake.fail("/sys/class/infiniband/ib/ports/1/state", Fault.IO_ERROR);
    policy.expectActivePorts(2);
    assertThat(now().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(now().verdict("roce")).isEqualTo(Verdict.HEALTHY);
    fake.port("ib2", 1).linkDown();
    assertThat(now().verdict()).isEqualTo(Verdict.FAILED);
  }

  @Test
  void unusedSecondPortFailsOnlyIfExpected() {
    use(FakeHost.builder().device(DeviceProfile.MLX4, "mlx4_0", d -> d.portDown(2)));
    fake.port("mlx4_0", 2).setCounter("link_downed", 255);
    assertThat(reasons(over(10, () -> {}))).isEmpty();
    policy.expectPorts(List.of(PortId.parse("mlx4_0/2"), PortId.parse("mlx4_1/1")));
    assertThat(reasons(now()))
        .containsAtLeast("FAILED port-state mlx4_0", "FAILED expected-ports mlx4_1");
  }

  @Test
  void noActivePortFails() {
    fake.port("ib", 1).linkDown();
    fake.port("roce", 1).linkDown();
    assertThat(reasons(now())).containsExactly("FAILED expected-ports", "FAILED port-state ib");
    policy.remove("expected-ports").remove("port-state");
    assertThat(now().verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void linkGoingDownFailsOnlyItsDevice() {
    useTwoRails();
    HealthReport report = over(10, () -> fake.port("ib", 1).linkDown());
    assertThat(reasons(report)).containsExactly("FAILED port-state ib", "FAILED link-flap ib");
    assertThat(Stream.of("ib", "roce", "other").map(report::verdict))
        .containsExactly(Verdict.FAILED, Verdict.HEALTHY, Verdict.UNKNOWN)
        .inOrder();
  }

  @Test
  void managementNicIsOutOfScopeForStateAndCounters() {
    policy.scope(DeviceFilter.except("roce"));
    assertThat(reasons(over(10, () -> fake.port("roce", 1).flap().linkDown()))).isEmpty();
    assertThat(reasons(over(10, () -> fake.device("roce").unplug()))).isEmpty();
    assertThrows(
        IllegalArgumentException.class,
        () -> policy.expectPorts(List.of(new PortId("roce", 1))).build());
  }

  @Test
  void portWithNoSubnetManagerIsNotCounted() {
    useTwoRails();
    fake.port("ib", 1).noSubnetManager();
    assertThat(reasons(now())).containsExactly("DEGRADED subnet-manager ib");
    policy.expectActivePorts(2);
    assertThat(now().verdict()).isEqualTo(Verdict.FAILED);
  }

  @Test
  void expectedRate() {
    policy.expectRate(400_000_000_000L);
    assertThat(reasons(now())).isEmpty();
    fake.port("ib", 1).rate("100 Gb/sec (4X EDR)");
    Finding slow = getOnlyElement(now().reasons());
    assertThat(
            List.of(
                slow.portId().orElseThrow().toString(),
                slow.value().orElseThrow(),
                slow.limit().orElseThrow()))
        .containsExactly("ib/1", "100 Gb/s", "400 Gb/s")
        .inOrder();
    fake.port("ib", 1).rate("400 Gb/sec (4X NDR)");
    policy.expectActivePorts(1);
    assertThat(reasons(now())).isEmpty();
    fake.fail("/sys/class/infiniband/ib/ports/1/rate", Fault.INVALID_ARGUMENT);
    assertThat(reasons(now())).containsExactly("UNKNOWN expected-ports", "UNKNOWN link-rate ib");
  }

  @Test
  void aPortThatHasCarriedTrafficWasInUse() {
    fake.port("roce", 1).linkDown();
    assertThat(reasons(now())).isEmpty();
    fake.port("roce", 1).linkUp().transmit(4096).linkDown();
    assertThat(reasons(now())).containsExactly("DEGRADED port-state roce");
    policy.expectActivePorts(1);
    assertThat(reasons(now())).isEmpty();
  }

  @Test
  void anActivePortWithAnEmptyGidTableCannotConnect() {
    use(FakeHost.builder().mlx5Roce("roce", "eth0"));
    fake.port("roce", 1).clearGids();
    assertThat(now().verdict()).isEqualTo(Verdict.FAILED);
    policy.expectPorts(List.of(new PortId("roce", 1)));
    assertThat(reasons(now())).containsExactly("FAILED port-usable roce");
    fake.remove("/sys/class/infiniband/roce/ports/1/gids");
    assertThat(reasons(now())).isEmpty();
  }

  @Test
  void internalPortsAloneAreNeverHealthy() {
    use(FakeHost.builder().device(DeviceProfile.MLX5, "nvswitch", d -> d.nvSwitchManagement()));
    assertThat(now().verdict()).isEqualTo(Verdict.FAILED);
  }

  @Test
  void manyErrorsSinceBootAreANote() {
    fake.port("ib", 1).setCounter("symbol_error", 50).setCounter("link_downed", 2);
    assertThat(now().findingsOfRule("past-errors")).isEmpty();
    fake.port("ib", 1).setCounter("symbol_error", 50_000).setCounter("link_downed", 200);
    assertThat(getOnlyElement(now().findingsOfRule("past-errors")).toString())
        .matches("NOTE past-errors ib/1: .*link_downed is 200, symbol_error is 50000");
  }

  @Test
  void rateFalling() {
    assertThat(reasons(over(1, () -> fake.port("ib", 1).rate("100 Gb/sec (1X NDR)"))))
        .containsExactly("DEGRADED link-rate ib");
  }

  @Test
  void renameIsHarmlessButLossIsNot() {
    useTwoRails();
    assertThat(reasons(over(1, () -> fake.device("ib").rename("ib9")))).isEmpty();
    assertThat(over(1, () -> fake.device("ib9").unplug().replug()).verdict())
        .isEqualTo(Verdict.DEGRADED);
    assertThat(reasons(over(1, () -> fake.device("ib9").unplug())))
        .containsExactly("FAILED device-lost ib9");
  }

  @ParameterizedTest
  @CsvSource({"MLX5, 5, 8, DEGRADED", "MLX5, 4, 16, DEGRADED", "MLX5_ROCE, 3, 16, NOTE"})
  void pcieLink(DeviceProfile profile, int generation, int lanes, Severity severity) {
    use(FakeHost.builder().device(profile, "nic", d -> d.pci(p -> p.link(generation, lanes))));
    assertThat(getOnlyElement(now().findingsOfRule("pcie-link")).severity()).isEqualTo(severity);
  }

  @Test
  void ruleThatThrowsCostsOnlyItself() {
    useTwoRails();
    policy.add(
        new HealthRule() {
          @Override
          public String name() {
            return "broken";
          }

          @Override
          public List<Finding> check(Inspection inspection) {
            throw new IllegalStateException("oops");
          }
        });
    fake.port("ib", 1).noSubnetManager();
    assertThat(reasons(now()))
        .containsExactly("DEGRADED subnet-manager ib", "UNKNOWN broken")
        .inOrder();
    assertThat(now().verdict("roce")).isEqualTo(Verdict.UNKNOWN);
  }
}
