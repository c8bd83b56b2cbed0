package io.rdmamap.health;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.support.Rack.found;
import static io.rdmamap.support.Rack.text;
import static io.rdmamap.testkit.DeviceProfile.MLX5;
import static io.rdmamap.testkit.DeviceProfile.MLX5_ROCE;

import io.rdmamap.support.Examination;
import io.rdmamap.support.Rack;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of {@code --ready}: for each, what trips it and what nearly does. */
@Tag("slow")
class JobRulesTest extends Examination {
  @BeforeEach
  void bareMetal() {
    use(Rack.of(MLX5_ROCE, 2));
    fake.settings().virtualMachine(false);
  }

  /** None of this may fail a probe that does not ask for it. */
  @Override
  @AfterEach
  public void close() {
    assertThat(reasons(now())).isEmpty();
    super.close();
  }

  private HealthReport ready() {
    return HealthPolicy.ready().examine(fake.host());
  }

  @ParameterizedTest
  @CsvSource({
    "65536, false, FAILED",
    "67108864, false, FAILED",
    "268435456, false, DEGRADED",
    "68719476736, false, NOTE",
    "65536, true, NOTE",
    "9223372036854775807, false,",
  })
  void lockedMemory(long bytes, boolean capable, String severity) {
    fake.settings().lockedMemory(bytes).mayLockAnyMemory(capable);
    assertThat(found(ready(), "locked-memory"))
        .containsExactlyElementsIn(severity == null ? List.of() : List.of(severity));
  }

  @Test
  void whatIsNotShownIsSkipped() {
    for (String rule : List.of("locked-memory", "rdma-cgroup", "gpu-direct", "rail-arp")) {
      assertThat(found(ready(), rule)).containsExactly("SKIPPED");
    }
    fake.settings().lockedMemory(65_536).mayLockAnyMemory(true);
    fake.fail("/proc/self/status", Fault.PERMISSION_DENIED);
    assertThat(found(ready(), "locked-memory")).containsExactly("SKIPPED");
  }

  @Test
  void cgroup() {
    fake.settings().cgroupLimit("r0", 0, 1000);
    assertThat(found(ready(), "rdma-cgroup")).containsExactly("DEGRADED r0", "NOTE r0");
    assertThat(text(ready(), "rdma-cgroup"))
        .endsWith("echo 'r0 hca_handle=max' > /sys/fs/cgroup/job/rdma.max");
    fake.settings().cgroupLimit("r1", 1, 3);
    assertThat(reasons(ready())).containsExactly("FAILED rdma-cgroup r0", "FAILED rdma-cgroup r1");
  }

  @Test
  void accessControl() {
    fake.settings().acs(false);
    assertThat(ready().findingsOfRule("gpu-direct")).isEmpty();
    fake.settings().acs(true);
    assertThat(found(ready(), "gpu-direct")).containsExactly("DEGRADED r0", "DEGRADED r1");
    assertThat(text(ready(), "gpu-direct")).containsMatch("setpci -s \\S+ ECAP_ACS\\+6.w=0");
    fake.settings().virtualMachine(true);
    assertThat(found(ready(), "gpu-direct")).containsExactly("SKIPPED");
  }

  @Test
  void iommu() {
    fake.settings().acs(false).iommu("identity");
    assertThat(ready().findingsOfRule("gpu-direct")).isEmpty();
    fake.settings().iommu("DMA-FQ");
    assertThat(reasons(ready())).containsExactly("DEGRADED gpu-direct");
    fake.remove("/proc/cpuinfo");
    assertThat(found(ready(), "gpu-direct")).containsExactly("NOTE");
    fake.file("/sys/class/dmi/id/sys_vendor", "Amazon EC2\n");
    assertThat(found(ready(), "gpu-direct")).containsExactly("SKIPPED");
    fake.file("/sys/class/dmi/id/product_name", "g4dn.metal\n");
    assertThat(found(ready(), "gpu-direct")).containsExactly("DEGRADED");
  }

  @Test
  void withoutASwitchInCommonTrafficPassesTheCpuAnyway() {
    use(FakeHost.builder().gpu(p -> {}).mlx5("ib"));
    fake.settings().virtualMachine(false).acs(true).iommu("DMA").peerMemory(false);
    assertThat(found(ready(), "gpu-direct")).containsExactly("NOTE", "NOTE");
  }

  @Test
  void arp() {
    fake.settings().subnet("net0", "192.0.2.0/24").subnet("net1", "198.51.100.0/24");
    fake.settings().subnet("net0", "169.254.0.0/16").subnet("net1", "169.254.0.0/16");
    assertThat(ready().findingsOfRule("rail-arp")).isEmpty();
    fake.settings().subnet("net1", "192.0.2.0/24").arp("net0", "arp_ignore", 2);
    assertThat(reasons(ready())).containsExactly("DEGRADED rail-arp");
    assertThat(text(ready(), "rail-arp")).contains("without arp_ignore, net1 may answer");
    fake.settings().arp("all", "arp_ignore", 1);
    assertThat(found(ready(), "rail-arp")).containsExactly("NOTE");
    fake.settings().arp("all", "arp_announce", 2);
    assertThat(ready().findingsOfRule("rail-arp")).isEmpty();
  }

  @Test
  void ipoibInOneSubnetIsANote() {
    use(Rack.of(MLX5, 2));
    fake.settings().subnet("net0", "192.0.2.0/24").subnet("net1", "192.0.2.0/24");
    assertThat(found(ready(), "rail-arp")).containsExactly("NOTE");
  }

  @Test
  void aJobExpectsEveryRailThatItWasGiven() {
    use(Rack.of(MLX5_ROCE, 2).addresses("net1"));
    assertThat(reasons(ready())).containsExactly("DEGRADED port-usable r1");
    fake.remove("/dev/infiniband/uverbs1");
    assertThat(reasons(ready())).isEmpty();
  }
}
