package io.rdmamap.it;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.rdmamap.Answer;
import io.rdmamap.Deadline;
import io.rdmamap.RdmaHost;
import io.rdmamap.RdmaSettings;
import io.rdmamap.capture.Capture;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.Problem;
import io.rdmamap.ethtool.LaneReader;
import io.rdmamap.ethtool.LaneSnapshot;
import io.rdmamap.ethtool.internal.source.EthtoolSource;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.internal.qos.QosSource;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.RdmaNetlink;
import io.rdmamap.netlink.qos.QosReader;
import io.rdmamap.qos.HostQos;
import io.rdmamap.settings.HostSettings;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Under a deadline, whatever hangs in a look-up costs only its own values. */
@Tag("slow")
@Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HungLookUpTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch end = new CountDownLatch(1);
  private final Deadline deadline = Deadline.of(Duration.ofSeconds(2), threads);
  private FakeHost fake = FakeHost.of(HostPreset.ROCE_SERVER);

  @AfterEach
  void close() {
    end.countDown();
    fake.close();
    threads.shutdown();
  }

  private void useGpuNode() {
    fake.close();
    fake = FakeHost.of(HostPreset.GPU_NODE);
  }

  private RdmaHost timed() {
    return fake.host().toBuilder().deadline(deadline).build();
  }

  private static List<String> paths(List<Problem> problems) {
    problems.forEach(problem -> assertThat(problem.kind()).isEqualTo(Problem.Kind.TIMED_OUT));
    return problems.stream().map(Problem::path).toList();
  }

  @Test
  void hungGpusCostOnlyTheirLinksAndAreNotAskedAgain() {
    useGpuNode();
    List<PciFunction> sound = fake.host().gpus();
    List<String> files =
        sound.stream()
            .skip(1)
            .map(gpu -> "/sys/bus/pci/devices/" + gpu.address() + "/current_link_speed")
            .toList();
    files.forEach(fake::hang);
    for (int look = 0; look < 3; look++) {
      var gpus = Answer.of(timed(), RdmaHost::gpus);
      assertThat(paths(gpus.problems())).isEqualTo(files);
      assertThat(gpus.value()).hasSize(8);
      assertThat(gpus.value().get(0)).isEqualTo(sound.get(0));
      assertThat(gpus.value().get(7).currentLink()).isEmpty();
      assertThat(gpus.value().get(7).maximumLink()).isEqualTo(sound.get(7).maximumLink());
    }
    assertThat(fake.stuckReads()).hasSize(7);
  }

  @Test
  void aSlowFileThatAnswersInTimeIsNoProblem() {
    useGpuNode();
    List<PciFunction> sound = fake.host().gpus();
    String file = "/sys/bus/pci/devices/" + sound.get(0).address() + "/current_link_speed";
    fake.hang(file);
    threads.execute(
        () -> {
          sleepUninterruptibly(700, MILLISECONDS);
          fake.release(file);
        });
    RdmaHost host =
        fake.host().toBuilder().deadline(Deadline.of(Duration.ofSeconds(30), threads)).build();
    assertThat(Answer.of(host, RdmaHost::gpus).requireComplete()).isEqualTo(sound);
  }

  @Test
  void aHungIpoibAddressIsItsOwnAdaptersAlone() {
    useGpuNode();
    Inventory sound = fake.host().inventory();
    fake.hang("/sys/class/net/ib3/address");
    Inventory inventory = timed().inventory();
    Problem problem = getOnlyElement(inventory.problems());
    assertThat(problem.device()).hasValue("mlx5_3");
    assertThat(problem.isHang()).isFalse();
    assertThat(inventory.device("mlx5_2")).isEqualTo(sound.device("mlx5_2"));
    assertThat(inventory.device("mlx5_4")).isEqualTo(sound.device("mlx5_4"));
  }

  @Test
  void aHungSpeedCostsOneSetting() {
    HostSettings sound = RdmaSettings.read(fake.host());
    fake.hang("/sys/class/net/eth0/speed");
    assertThat(HealthPolicy.installed().examine(timed()).verdict()).isEqualTo(Verdict.HEALTHY);
    HostSettings settings = RdmaSettings.read(timed());
    assertThat(paths(settings.problems())).containsExactly("/sys/class/net/eth0/speed");
    assertThat(settings.netdev("eth0").orElseThrow().bitsPerSecond()).isEmpty();
    assertThat(settings.netdev("eth0").orElseThrow().mtu())
        .isEqualTo(sound.netdev("eth0").orElseThrow().mtu());
    assertThat(settings.netdev("eth1")).isEqualTo(sound.netdev("eth1"));
  }

  @Test
  void aSearchForANetdevSaysWhichDeviceItCouldNotAsk() {
    fake.hang("/sys/class/infiniband/mlx5_0");
    assertThat(timed().portsOf("eth1")).containsExactly(new PortId("mlx5_1", 1));
    var ports = Answer.of(timed(), host -> host.portsOf("lo"));
    assertThat(ports.value()).isEmpty();
    assertThat(paths(ports.problems())).containsExactly("/sys/class/infiniband/mlx5_0");
    assertThat(fake.stuckReads()).hasSize(1);
  }

  @Test
  void netlinkListsTheOtherDevices() {
    fake.device("mlx5_0").hang();
    try (RdmaNetlink netlink = RdmaNetlink.open(timed())) {
      var connections = netlink.connections();
      assertThat(connections.completeDevices()).containsExactly("mlx5_1");
      assertThat(connections.entries().stream().map(Connection::device)).contains("mlx5_1");
      assertThat(paths(netlink.queuePairs().problems())).containsExactly("netlink:mlx5_0/qp");
    }
  }

  @Test
  void lanesAndQosOfTheOtherNetdevsSurvive() {
    Consumer<String> sick =
        netdev -> {
          if (netdev.equals("eth0")) {
            awaitUninterruptibly(end);
          }
        };
    EthtoolSource ethtool = fake.host().source(EthtoolSource.class).orElseThrow();
    QosSource dcb = fake.host().source(QosSource.class).orElseThrow();
    RdmaHost host =
        timed().toBuilder()
            .source(
                EthtoolSource.class,
                netdev -> {
                  sick.accept(netdev);
                  return ethtool.statistics(netdev);
                })
            .source(
                QosSource.class,
                netdev -> {
                  sick.accept(netdev);
                  return dcb.query(netdev);
                })
            .build();
    LaneSnapshot lanes = LaneReader.of(host).snapshot();
    assertThat(lanes.failures()).containsExactly("eth0", Problem.Kind.TIMED_OUT);
    assertThat(lanes.netdevs().keySet()).containsExactly("eth1");
    HostQos qos = QosReader.of(host).read();
    assertThat(paths(qos.problems())).containsExactly("dcb:eth0");
    assertThat(qos.netdevs().get("eth1"))
        .isEqualTo(QosReader.of(fake.host()).read().netdevs().get("eth1"));
  }

  @Test
  void aCaptureKeepsAllThatAnswers(@TempDir Path folder) {
    useGpuNode();
    Inventory sound = fake.host().inventory();
    String link =
        "/sys/bus/pci/devices/" + fake.host().gpus().get(0).address() + "/current_link_speed";
    fake.hang("/sys/class/infiniband/mlx5_3/ports/1/pkeys").hang(link);
    Capture.of(timed()).writeTo(folder.resolve("capture"));
    RdmaHost replay = Capture.replay(folder.resolve("capture"));
    Problem problem = getOnlyElement(replay.inventory().problems());
    assertThat(problem.isHang()).isTrue();
    assertThat(problem.device()).hasValue("mlx5_3");
    assertThat(replay.devices())
        .isEqualTo(sound.devices().stream().filter(d -> !d.name().equals("mlx5_3")).toList());
    assertThat(paths(Answer.of(replay, RdmaHost::gpus).problems())).containsExactly(link);
  }

  @Test
  void aLookUpThatGetsNoThreadStillAnswers() {
    useGpuNode();
    RdmaHost host =
        fake.host().toBuilder().deadline(Deadline.of(Duration.ofMillis(50), task -> {})).build();
    assertThat(host.gpus()).hasSize(8);
  }
}
