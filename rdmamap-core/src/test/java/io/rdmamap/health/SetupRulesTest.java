package io.rdmamap.health;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.Rack.found;
import static io.rdmamap.support.Rack.text;
import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_ROCE;

import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import io.rdmamap.queue.KernelLog;
import io.rdmamap.support.Examination;
import io.rdmamap.support.Rack;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The standard rules on how a host is set up: for each, what trips it and what nearly does. */
@Tag("slow")
class SetupRulesTest extends Examination {
  private static final String SLOW = "100 Gb/sec (4X EDR)";

  @Test
  void railRate() {
    use(Rack.of(MLX5, 3));
    fake.port("r1", 1).rate(SLOW);
    assertThat(reasons(now())).containsExactly("DEGRADED rail-rate r1");
    assertThat(text(now(), "rail-rate")).contains("100 Gb/s, but 400 Gb/s on another rail");
    fake.port("r2", 1).rate(SLOW);
    assertThat(found(now(), "rail-rate")).containsExactly("DEGRADED r1", "DEGRADED r2");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5, 6, 7})
  void slowRailsAreAtFaultThoughTheyAreMost(int slow) {
    use(Rack.of(MLX5, 8));
    IntStream.range(0, slow).forEach(i -> fake.port("r" + i, 1).rate(SLOW));
    assertThat(found(now(), "rail-rate"))
        .containsExactlyElementsIn(
            IntStream.range(0, slow).mapToObj(i -> "DEGRADED r" + i).toList());
  }

  @Test
  void firmwareIsComparedByPciIdsWhereThereIsNoBoardId() {
    use(Rack.of(DeviceProfile.BNXT_RE, 3));
    IntStream.range(0, 3)
        .forEach(i -> assertThat(fake.host().device("r" + i).orElseThrow().boardId()).isEmpty());
    fake.device("r2").firmwareVersion("1.2.3");
    assertThat(reasons(now())).containsExactly("DEGRADED rail-firmware r2");
    fake.file("/sys/class/infiniband/r2/device/subsystem_device", "0x0abc\n");
    assertThat(reasons(now())).isEmpty();
    fake.remove("/sys/class/infiniband/r2/device/device");
    policy.require("rail-firmware");
    assertThat(now().verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aSelfAssignedAddressIsAFaultOnlyAmongRoutableOnes() {
    policy.expectActivePorts(3);
    use(Rack.of(MLX5_ROCE, 3).addresses("net1", "169.254.7.7"));
    assertThat(reasons(now())).contains("FAILED port-usable r1");
    FakeHost.Builder backToBack = Rack.of(MLX5_ROCE, 3);
    IntStream.range(0, 3).forEach(i -> backToBack.addresses("net" + i, "169.254.7." + (i + 1)));
    use(backToBack);
    assertThat(reasons(now())).isEmpty();
  }

  @Test
  void aSlowPortThatIsNoSiblingIsNoFault() {
    use(Rack.of(MLX5, 2).mlx5Roce("storage", "eth0"));
    assertThat(reasons(now())).isEmpty();
    fake.port("r1", 1).rate(SLOW);
    policy.expectPorts(List.of(new PortId("r0", 1)));
    assertThat(reasons(now())).isEmpty();
  }

  @Test
  void secondSocketsMayLeadToAnotherNetwork() {
    FakeHost.Builder host = Rack.of(MLX5_ROCE, 2);
    for (String card : List.of("r0", "r1")) {
      host.device(MLX5_ROCE, card + "b", d -> d.sameAdapterAs(card).rate("25 Gb/sec (1X EDR)"));
    }
    use(host);
    assertThat(reasons(now())).isEmpty();
  }

  @Test
  void railMtu() {
    use(Rack.of(MLX5_ROCE, 3));
    fake.settings().mtu("net0", 9000).mtu("net1", 9000);
    assertThat(reasons(now())).containsExactly("DEGRADED rail-mtu r2");
    assertThat(text(now(), "rail-mtu")).endsWith("ip link set net2 mtu 9000");
    fake.settings().mtu("net2", 4200);
    assertThat(reasons(now())).isEmpty();
  }

  @Test
  void railFirmware() {
    use(Rack.of(MLX5, 3).file("/sys/class/infiniband/r2/fw_ver", "28.1.1\n"));
    assertThat(reasons(now())).containsExactly("DEGRADED rail-firmware r2");
    fake.file("/sys/class/infiniband/r2/board_id", "HPE0000000001\n");
    assertThat(reasons(now())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "/sys/class/infiniband_verbs/uverbs1/ibdev, modprobe ib_uverbs",
    "/dev/infiniband/uverbs1, --device /dev/infiniband/uverbs1",
    ", ip addr add ADDRESS/PREFIX dev net1",
  })
  void anUnusableRailDegradesUnlessItIsAnotherPods(String removed, String advice) {
    FakeHost.Builder host = Rack.of(MLX5_ROCE, 2);
    use(removed == null ? host.addresses("net1") : host.remove(removed));
    assertThat(found(now(), "port-usable"))
        .containsExactly(advice.startsWith("--device") ? "NOTE r1" : "DEGRADED r1");
    policy.expectActivePorts(1);
    assertThat(reasons(now())).isEmpty();
    policy.expectPorts(List.of(new PortId("r1", 1)));
    assertThat(reasons(now())).containsExactly("FAILED port-usable r1");
    assertThat(text(now(), "port-usable")).contains(advice);
  }

  @Test
  void aHostWithNoNodesFailsButACopyOfSysDoesNot() {
    use(Rack.of(MLX5, 1).remove("/dev/infiniband"));
    assertThat(reasons(now())).containsExactly("FAILED expected-ports", "FAILED port-usable r0");
    fake.remove("/dev");
    policy.expectActivePorts(1);
    assertThat(reasons(now())).isEmpty();
  }

  @Test
  void unreadNodesAreNotMissing() {
    use(Rack.of(MLX5, 1).fail("/dev/infiniband", Fault.PERMISSION_DENIED));
    assertThat(now().verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void railsWithNoAddressDoNotMakeUpTheCount() {
    use(Rack.of(MLX5_ROCE, 1).addresses("net0"));
    assertThat(reasons(now())).containsExactly("DEGRADED port-usable r0");
    policy.expectActivePorts(1);
    assertThat(reasons(now())).containsExactly("FAILED expected-ports", "FAILED port-usable r0");
  }

  @Test
  void onEfaTheNetdevTellsButIpoibDoesNot() {
    String netdev = "/sys/class/infiniband/efa_0/device/net/eth9";
    use(FakeHost.builder().device(DeviceProfile.EFA, "efa_0").file(netdev + "/operstate", "up\n"));
    fake.link("/sys/class/net/eth9", netdev);
    assertThat(reasons(now())).isEmpty();
    fake.file(netdev + "/operstate", "down\n");
    assertThat(reasons(now())).containsExactly("FAILED expected-ports", "FAILED port-usable efa_0");

    use(Rack.of(MLX5, 1).file("/sys/class/net/net0/operstate", "down\n"));
    assertThat(reasons(now())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "MLX5, '', DEGRADED",
    "MLX5, mlx5_core, DEGRADED",
    "MLX5_ROCE, '', DEGRADED",
    "BNXT_RE, '', DEGRADED",
    "MLX5_ROCE, mlx5_core, DEGRADED",
    "MLX5, vfio-pci,",
    "MLX5, mlx5_vfio_pci,",
  })
  void adapterWithNoDevice(DeviceProfile profile, String driver, String severity) {
    use(Rack.of(profile, 2));
    fake.settings().pciDriver(Rack.adapter(1), driver);
    assertThat(found(now(), "adapter-missing"))
        .containsExactlyElementsIn(severity == null ? List.of() : List.of(severity));
    now()
        .findingsOfRule("adapter-missing")
        .forEach(f -> assertThat(f.message()).contains(Rack.adapter(1)));
  }

  @Test
  void aRateAloneFailsARailWithNoDeviceAsItDoesOneThatIsDown() {
    use(Rack.of(MLX5, 4));
    policy.expectRate(1_000_000_000L);
    assertThat(now().verdict()).isEqualTo(Verdict.HEALTHY);
    fake.settings().pciDriver(Rack.adapter(1), "");
    assertThat(reasons(now())).containsExactly("FAILED adapter-missing");
  }

  @Test
  void theOnlyAdapterMissingIsWorseThanDegraded() {
    use(Rack.of(MLX5, 1));
    fake.settings().pciDriver(Rack.adapter(0), "");
    assertThat(now().verdict()).isEqualTo(Verdict.FAILED);
  }

  @Test
  void adaptersThatAreMeantToShowNoDevice() {
    use(
        Rack.of(MLX5, 2)
            .device(DeviceProfile.MLX5_BOND, "bond")
            .device(DeviceProfile.MLX5_VF, "vf", d -> d.parent("r0"))
            .ethernet("plain", "bnxt_en"));
    fake.device("vf").unplug();
    assertThat(now().findingsOfRule("adapter-missing")).isEmpty();
    policy.scope(DeviceFilter.only("r0"));
    assertThat(now().findingsOfRule("adapter-missing")).isEmpty();

    use(Rack.of(MLX5, 2).exclusiveNamespaces());
    fake.device("r1").unplug();
    policy.scope(DeviceFilter.all());
    assertThat(reasons(now())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "trained, 0000:21:00.0, 4, 16, DEGRADED r0",
    "trained, 0000:41:00.0, 5, 4, DEGRADED",
    "trained, 0000:50:00.0, 5, 8, DEGRADED r0",
    "trained, 0000:41:00.0, 1, 16,",
    "slot, 0000:41:00.0, 5, 8, NOTE",
    "slot, 0000:21:00.0, 4, 16, NOTE r0",
    "slot, 0000:50:00.0, 4, 16, DEGRADED r0",
  })
  void pcieLinks(String cause, String address, int generation, int lanes, String expected) {
    use(Rack.of(MLX5, 1));
    if (cause.equals("slot")) {
      fake.settings().pciSlot(address, generation, lanes);
    } else {
      fake.settings().pciLink(address, generation, lanes);
    }
    assertThat(found(now(), "pcie-link"))
        .containsExactlyElementsIn(expected == null ? List.of() : List.of(expected));
    if (expected != null) {
      assertThat(text(now(), "pcie-link")).contains(address);
      assertThat(text(now(), "pcie-link").contains("reseat")).isEqualTo(cause.equals("trained"));
    }
  }

  @Test
  void narrowLinksThatAreNoFault() {
    use(Rack.of(MLX5_ROCE, 1));
    fake.settings().pciSlot(Rack.adapter(0), 4, 8);
    assertThat(found(now(), "pcie-link")).containsExactly("NOTE r0");

    fake.settings().pciLink(Rack.GPU, 5, 8).pciDriver(Rack.GPU, "vfio-pci");
    assertThat(reasons(now())).isEmpty();
    fake.settings().pciDriver(Rack.GPU, "nvidia").pciLink(Rack.SWITCH, 1, 1).virtualMachine(true);
    assertThat(reasons(now())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "802.3ad 4, operstate, down, DEGRADED",
    "active-backup 1, operstate, down, DEGRADED",
    "802.3ad 4, bonding_slave/state, backup, DEGRADED",
    "active-backup 1, bonding_slave/state, backup,",
  })
  void bondMembers(String mode, String file, String value, String severity) {
    use(
        FakeHost.builder()
            .device(DeviceProfile.MLX5_BOND, "b", d -> d.bond("bond0").netdevs("p0", "p;1")));
    fake.file("/sys/class/net/bond0/bonding/mode", mode).file("/sys/class/net/p;1/" + file, value);
    assertThat(reasons(now()))
        .containsExactlyElementsIn(
            severity == null ? List.of() : List.of(severity + " bond-members b"));
    if (value.equals("down")) {
      assertThat(text(now(), "bond-members")).contains("ip link set 'p;1' up");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mlx5_core 0000:50:00.0: Detected insufficient power on the PCIe slot (27W).|DEGRADED r0
          mlx5_core 0000:50:00.0: PCIe slot advertised sufficient power (75W).|
          mlx5_core 0000:77:00.0: Fatal error 3 detected|DEGRADED
          ice 0000:77:00.0: Rx/Tx is disabled because an unsupported module type was detected|NOTE
          """)
  void adapterLog(String line, String expected) {
    use(Rack.of(MLX5, 1));
    Evidence evidence = fake.host().evidence(policy.build());
    evidence = evidence.withKernelLog(KernelLog.read(line, evidence.inventory().devices()));
    HealthReport report = policy.build().judge(evidence);
    assertThat(found(report, "adapter-log"))
        .containsExactlyElementsIn(expected == null ? List.of() : List.of(expected));
    assertThat(policy.build().judge(evidence.since(evidence)).findingsOfRule("adapter-log"))
        .isEmpty();
  }
}
