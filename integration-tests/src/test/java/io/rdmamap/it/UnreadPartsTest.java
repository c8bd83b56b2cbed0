package io.rdmamap.it;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.Answer;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaDevices;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.fleet.HostProfile;
import io.rdmamap.health.Finding;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Severity;
import io.rdmamap.health.Verdict;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.placement.PortUse;
import io.rdmamap.placement.Rails;
import io.rdmamap.support.cli.Outcome;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A device, port or GPU that could not be read is taken neither for sound nor for absent. */
@Tag("slow")
class UnreadPartsTest {
  private static final String CLASS = "/sys/class/infiniband/";
  private static final String GPU = "/sys/bus/pci/devices/0000:1c:00.0";

  @TempDir Path temp;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private FakeHost fake = FakeHost.of(HostPreset.GPU_NODE);

  @AfterEach
  void close() {
    fake.close();
    threads.shutdown();
  }

  private void use(FakeHost.Builder host) {
    fake.close();
    fake = host.build();
  }

  private Outcome run(String command) {
    try (var unused = RdmaDevices.override(fake.host())) {
      return Outcome.ofRdmamap(command.split(" "));
    }
  }

  private RdmaHost replay(Capture capture) {
    capture.writeTo(temp.resolve("capture"));
    return Capture.replay(temp.resolve("capture"), RdmaNetlink.captureSection());
  }

  private Capture.Builder captureInTime() {
    Deadline deadline = Deadline.of(Duration.ofSeconds(3), threads);
    return Capture.builder(fake.host().toBuilder().deadline(deadline).build());
  }

  @Test
  void aHungAdapterIsAProblemOfTheReplay() {
    use(FakeHost.builder().preset(HostPreset.ROCE_SERVER));
    HealthPolicy policy = HealthPolicy.installed().toBuilder().expectActivePorts(2).build();
    RdmaHost sound = replay(Capture.of(fake.host()));
    assertThat(policy.examine(sound).verdict()).isEqualTo(Verdict.HEALTHY);

    fake.device("mlx5_1").hang();
    RdmaHost host = replay(captureInTime().section(RdmaNetlink.captureSection()).take());
    Problem problem = getOnlyElement(host.inventory().problems());
    assertThat(problem.device()).hasValue("mlx5_1");
    assertThat(problem.message()).contains("left out of the capture: timed out");
    assertThat(problem.isHang()).isTrue();
    assertThat(policy.examine(host).verdict("mlx5_1")).isEqualTo(Verdict.FAILED);
    assertThat(HostProfile.read(host).differencesFrom(HostProfile.read(sound))).isEmpty();
    try (FakeHost loaded = FakeHost.load(temp.resolve("capture"))) {
      assertThat(loaded.host().inventory().problems()).containsExactly(problem);
    }
    assertThat(replay(Capture.of(host)).inventory().problems()).containsExactly(problem);
  }

  @Test
  void aHungAdaptersNameIsMasked() {
    use(FakeHost.builder().mlx5("ibx0002c9aabbcc").mlx5("well"));
    fake.device("ibx0002c9aabbcc").hang();
    Capture capture = captureInTime().masked().take();
    assertThat(capture.text()).doesNotContain("aabbcc");
    assertThat(replay(capture).inventory().problems()).hasSize(1);
  }

  private Finding countOfEight() {
    HealthPolicy policy = HealthPolicy.standard().toBuilder().expectActivePorts(8).build();
    return getOnlyElement(policy.examine(fake.host()).findingsOfRule("expected-ports"));
  }

  private PortUse useOf(String device) {
    return Rails.of(fake.host().devices()).use(new PortId(device, 1)).orElseThrow();
  }

  @ParameterizedTest
  @EnumSource(names = {"PERMISSION_DENIED", "TIMED_OUT"})
  void aRailThatCannotBeReadIsNotMissing(Fault fault) {
    fake.fail(CLASS + "mlx5_0/ports/1", fault);
    assertThat(countOfEight().severity()).isEqualTo(Severity.UNKNOWN);
    assertThat(countOfEight().toString()).doesNotContain("missing");
    assertThat(useOf("mlx5_0").purpose()).isEqualTo(PortUse.Purpose.RAIL);
    assertThat(useOf("mlx5_0").reason()).endsWith("its state could not be read");

    fake.device("mlx5_1").unplug();
    assertThat(countOfEight().severity()).isEqualTo(Severity.FAILED);
  }

  @Test
  void anUnreadPortMayBeARailOnlyBesideAGpu() {
    fake.fail(CLASS + "mlx5_1/ports/1", Fault.PERMISSION_DENIED);
    fake.fail(CLASS + "mlx5_bond_0/ports/1", Fault.PERMISSION_DENIED);
    assertThat(countOfEight().severity()).isEqualTo(Severity.UNKNOWN);
    assertThat(useOf("mlx5_1").purpose()).isEqualTo(PortUse.Purpose.RAIL);
    assertThat(useOf("mlx5_bond_0").purpose()).isEqualTo(PortUse.Purpose.UNUSED);

    fake.device("mlx5_2").unplug();
    assertThat(countOfEight().severity()).isEqualTo(Severity.FAILED);
  }

  @Test
  void aRailStaysOneThoughItsBoardOrItsGpusCannotBeRead() {
    fake.fail(CLASS + "mlx5_7/board_id", Fault.IO_ERROR);
    for (var gpu : fake.host().gpus().subList(0, 2)) {
      fake.fail("/sys/bus/pci/devices/" + gpu.address() + "/class", Fault.PERMISSION_DENIED);
    }
    assertThat(fake.host().rails().all()).hasSize(8);
  }

  @Test
  void topologyNamesAGpuThatCannotBeRead() {
    assertThat(run("topology").err()).isEmpty();
    fake.fail(GPU + "/class", Fault.PERMISSION_DENIED);
    for (String command : List.of("topology", "topology --dot")) {
      assertThat(run(command).err()).contains("warning: " + GPU + "/class");
    }
    var json = run("topology --json").json();
    assertThat(json.get("gpus")).hasSize(7);
    assertThat(json.get("problems").findValuesAsText("path")).contains(GPU + "/class");
  }

  @ParameterizedTest
  @ValueSource(strings = {GPU + "/class", GPU + "/vendor", GPU, "/sys/bus/pci/devices"})
  void aCaptureKeepsAGpuThatCannotBeRead(String path) {
    use(FakeHost.builder().gpu(gpu -> gpu.address("0000:1c:00.0")).mlx5("a"));
    assertThat(Answer.of(replay(Capture.of(fake.host())), RdmaHost::gpus).requireComplete())
        .hasSize(1);
    fake.fail(path, Fault.PERMISSION_DENIED);
    assertThat(Answer.of(replay(Capture.of(fake.host())), RdmaHost::gpus).problems()).isNotEmpty();
  }

  @Test
  void portsThatCannotBeListedAreNotCalledAbsent() {
    assertThat(run("list --netdev lo").text()).startsWith("No RDMA port is behind");
    fake.fail(CLASS + "mlx5_bond_0/ports", Fault.PERMISSION_DENIED);
    Outcome behind = run("list --netdev bond0");
    assertThat(behind.text()).startsWith("No RDMA port could be found");
    assertThat(behind.err()).contains("permission denied");
    assertThat(run("list --device mlx5_bond_0:1").err()).contains("permission denied");
    assertThat(run("list --device mlx5_0:2").status()).isEqualTo(2);
  }
}
