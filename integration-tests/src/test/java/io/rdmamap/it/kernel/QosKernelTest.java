package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSortedSet;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.GidType;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Severity;
import io.rdmamap.it.kernel.guest.Caller;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.kernel.guest.SimEth;
import io.rdmamap.netlink.qos.QosReader;
import io.rdmamap.netlink.qos.QosRules;
import io.rdmamap.qos.EtsClass;
import io.rdmamap.qos.EtsClass.Algorithm;
import io.rdmamap.qos.HostQos;
import io.rdmamap.qos.NetdevQos;
import io.rdmamap.qos.PortQos;
import io.rdmamap.testkit.FakeHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Quality of service on a real dcbnl, against what {@code dcb} set and shows. */
class QosKernelTest {
  private static final String LOSSLESS =
      "dcb pfc set dev simeth0 prio-pfc 3:on delay 7; dcb app add dev simeth0 dscp-prio 26:3 48:6";

  private static NetdevQos read(String netdev) {
    HostQos qos = QosReader.of(Live.HOST).read();
    assertThat(qos.problems()).isEmpty();
    return qos.netdevs().get(netdev);
  }

  @Test
  void ourSettingsAreWhatDcbSetAndShows(Guest guest) {
    guest.simeth();
    NetdevQos fresh = read(SimEth.NETDEV);
    assertThat(fresh.pfcPriorities().orElseThrow()).isEmpty();
    assertThat(fresh.trust()).hasValue(NetdevQos.Trust.PCP);
    assertThat(fresh.globalPause()).hasValue(NetdevQos.GlobalPause.OFF);

    ROOT.sh(
        """
        dcb pfc set dev simeth0 prio-pfc 3:on 7:on delay 40000
        dcb ets set dev simeth0 prio-tc 3:1 6:2 tc-tsa 0:ets 1:ets 2:strict tc-bw 0:20 1:80
        dcb maxrate set dev simeth0 tc-maxrate 2:40Mbit
        dcb app add dev simeth0 dscp-prio 26:3 48:6 63:1 63:7 dgram-port-prio 4791:3 default-prio 2
        dcb dcbx set dev simeth0 lld-managed ieee
        ethtool -A simeth0 tx on
        """);
    // Debian 12's dcb sends that rate as 5,000,000 bytes a second, where the kernel's unit is kb/s.
    NetdevQos expected =
        NetdevQos.builder(SimEth.NETDEV)
            .managedByFirmware(true)
            .pfcPriorities(Set.of(3, 7))
            .pfcDelay(40000)
            .globalPause(NetdevQos.GlobalPause.TX)
            .trust(NetdevQos.Trust.DSCP)
            .dscpToPriority(Map.of(26, 3, 48, 6, 63, 7))
            .defaultPriority(2)
            .rocePriority(3)
            .etsClasses(
                List.of(
                    new EtsClass(
                        0,
                        ImmutableSortedSet.of(0, 1, 2, 4, 5, 7),
                        Algorithm.ETS,
                        20,
                        OptionalLong.empty()),
                    new EtsClass(
                        1, ImmutableSortedSet.of(3), Algorithm.ETS, 80, OptionalLong.empty()),
                    new EtsClass(
                        2,
                        ImmutableSortedSet.of(6),
                        Algorithm.STRICT,
                        0,
                        OptionalLong.of(5_000_000_000L))))
            .build();
    assertThat(read(SimEth.NETDEV)).isEqualTo(expected);
    assertThat(read("veth0").whyNoDcb()).hasValue("its driver has no DCB");

    JsonNode pfc = ROOT.run("dcb", "-j", "pfc", "show", "dev", "simeth0").json().get("prio_pfc");
    JsonNode ours = Caller.NOBODY.rdmamap("qos", "--json", "-d", "rxe2").json().at("/netdevs/0");
    assertThat(ours.get("pfcPriorities").valueStream().map(JsonNode::asInt).toList())
        .isEqualTo(IntStream.range(0, 8).filter(p -> pfc.get(p).asBoolean()).boxed().toList());
    assertThat(ours.get("dscpToPriority").toString()).isEqualTo("{\"26\":3,\"48\":6,\"63\":7}");
  }

  @Test
  void ourAdviceCuresWhatTheRulesFind(Guest guest) {
    guest.simeth();
    String cm = "/sys/kernel/config/rdma_cm/rxe2";
    guest.change(
        "mount -t configfs none /sys/kernel/config; mkdir " + cm,
        "rmdir " + cm + "; umount /sys/kernel/config");
    ROOT.sh(LOSSLESS + "; echo 106 >" + cm + "/ports/1/default_roce_tos");
    assertThat(faults()).isEmpty();
    PortQos port = QosReader.of(Live.HOST).read().ports().get(SimEth.PORT);
    assertThat(port.cmTrafficClass()).hasValue(106);
    assertThat(port.cmGidType()).hasValue(GidType.ROCE_V2);

    ROOT.sh("dcb app replace dev simeth0 dscp-prio 26:2; ethtool -A simeth0 rx on tx on");
    List<Finding> faults = faults();
    assertThat(faults.stream().map(Finding::rule))
        .containsExactly("roce-priority", "pause-and-pfc");
    for (Finding fault : faults) {
      Matcher command =
          Pattern.compile("(dcb|ethtool) [^,]*").matcher(fault.advice().orElseThrow());
      assertThat(command.find()).isTrue();
      ROOT.sh(command.group());
    }
    assertThat(faults()).isEmpty();
  }

  private static List<Finding> faults() {
    HealthPolicy.Builder policy = HealthPolicy.builder();
    HealthPolicy.standard().rules().forEach(rule -> policy.remove(rule.name()));
    QosRules.standard().forEach(policy::add);
    return policy.build().examine(Live.HOST).findings().stream()
        .filter(finding -> finding.severity() != Severity.SKIPPED)
        .toList();
  }

  @Test
  void aCaptureReplaysAndANamesakeGetsNothing(Guest guest, @TempDir Path folder) {
    guest.simeth();
    ROOT.sh(LOSSLESS);
    Path file = folder.resolve("capture");
    Capture.builder(Live.HOST).section(QosReader.captureSection()).take().writeTo(file);
    try (FakeHost replay = FakeHost.load(file)) {
      assertThat(QosReader.of(replay.host()).read()).isEqualTo(QosReader.of(Live.HOST).read());

      replay.file("/sys/class/net/simeth0/address", "02:00:00:00:00:01\n");
      HostQos other = QosReader.of(RdmaHost.at(replay.root())).read();
      assertThat(other.netdevs().get(SimEth.NETDEV).settings()).isEmpty();
    }
  }
}
