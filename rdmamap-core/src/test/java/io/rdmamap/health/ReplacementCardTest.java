package io.rdmamap.health;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.testkit.DeviceProfile.BNXT_RE;
import static io.rdmamap.testkit.DeviceProfile.MLX5;

import io.rdmamap.device.PortId;
import io.rdmamap.placement.Rails;
import io.rdmamap.support.Examination;
import io.rdmamap.support.Rack;
import io.rdmamap.testkit.DeviceSpec;
import io.rdmamap.testkit.FakeHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rail's card was replaced by another seller's, which has the same chip and another board ID. */
class ReplacementCardTest extends Examination {
  private static final String SLOW = "100 Gb/sec (4X EDR)";

  private static FakeHost.Builder node(int rails) {
    FakeHost.Builder host = FakeHost.builder();
    for (int i = 0; i < rails; i++) {
      String pciSwitch = "plx" + i;
      host.pciSwitch(pciSwitch, p -> {})
          .gpu(p -> p.behind(pciSwitch))
          .device(MLX5, "r" + i, d -> d.pci(p -> p.behind(pciSwitch)));
    }
    return host;
  }

  private static DeviceSpec board(DeviceSpec device, String id) {
    return device.file("board_id", id + "\n");
  }

  private static FakeHost.Builder repaired(int rails) {
    return node(rails).alter("r3", d -> board(d, "DEL0000000036"));
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void itIsJudgedAsARail(int rails) {
    use(repaired(rails));
    assertThat(reasons(now())).isEmpty();
    fake.port("r3", 1).rate(SLOW);
    assertThat(Rails.of(fake.host().devices()).all()).contains(new PortId("r3", 1));
    assertThat(reasons(now())).containsExactly("DEGRADED rail-rate r3");
    fake.port("r3", 1).linkDown();
    assertThat(reasons(now())).containsExactly("DEGRADED port-state r3");
  }

  @Test
  void storageAsFastAsTheRailsDoesNotMakeUpForADeadOne() {
    use(repaired(8).device(MLX5, "storage", d -> board(d, "MT_0000000834")));
    policy.expectActivePorts(8);
    assertThat(reasons(now())).isEmpty();
    fake.port("r5", 1).linkDown();
    assertThat(now().verdict()).isEqualTo(Verdict.FAILED);
  }

  @Test
  void subsystemIdsTellTheBoardWhereTheDriverShowsNone() {
    use(Rack.of(BNXT_RE, 4).device(BNXT_RE, "front", d -> d.rate("10 Gb/sec (1X QDR)")));
    fake.file("/sys/class/infiniband/front/device/subsystem_device", "0x5200\n");
    policy.expectActivePorts(4);
    assertThat(Rails.of(fake.host().devices()).all()).hasSize(4);
    assertThat(now().findingsOfRule("rail-rate")).isEmpty();
    fake.port("r1", 1).linkDown();
    assertThat(now().verdict()).isEqualTo(Verdict.FAILED);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 7, 8})
  void aSlowerCardBesideARailIsForStorage(int rails) {
    use(
        node(rails)
            .device(
                MLX5, "s", d -> board(d, "MT_0000000834").rate(SLOW).pci(p -> p.behind("plx0"))));
    assertThat(Rails.of(fake.host().devices()).all()).hasSize(rails);
    assertThat(reasons(now())).isEmpty();
  }
}
