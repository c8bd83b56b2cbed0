package io.rdmamap.job;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShareTest {
  @AutoClose private FakeHost fake;
  private List<PciAddress> gpus;

  private void start(FakeHost host) {
    fake = host;
    gpus = fake.host().gpus().stream().map(PciFunction::address).toList();
  }

  private Share share(int... numbers) {
    return Share.of(fake.host(), IntStream.of(numbers).mapToObj(gpus::get).toList());
  }

  private static List<String> names(List<PortId> ports) {
    return ports.stream().map(PortId::device).toList();
  }

  /** No GPU is nearer to one card than to another. */
  private static FakeHost flat(int size) {
    FakeHost.Builder host = FakeHost.builder();
    for (int i = 0; i < size; i++) {
      host.gpu(pci -> {}).mlx5("mlx5_" + i);
    }
    return host.build();
  }

  @Test
  void separateCallsGiveEachGpuItsOwnRail() {
    start(FakeHost.of(HostPreset.GPU_NODE));

    for (int i = 0; i < 8; i++) {
      assertThat(names(share(i).ports())).containsExactly("mlx5_" + i);
      assertThat(share(i).sharedPorts()).isEmpty();
    }
    Share share = share(5, 4, 5);
    assertThat(share).isEqualTo(share(4, 5));
    assertThat(share.variables())
        .containsExactly(
            "NCCL_IB_HCA", "=mlx5_4:1,mlx5_5:1",
            "UCX_NET_DEVICES", "mlx5_4:1,mlx5_5:1",
            "NVSHMEM_HCA_LIST", "mlx5_4:1,mlx5_5:1");
    assertThat(Lists.transform(share.deviceNodes(), CharDevice::name))
        .containsExactly("uverbs4", "uverbs5", "rdma_cm");
    assertThat(share.numaNodes()).containsExactly(1);
    assertThat(share.cpus()).isEqualTo(share.gpus().get(0).localCpus());
    assertThat(share.cpus()).containsNoneIn(share(0).cpus());
  }

  @Test
  void aGpuWhoseRailIsDeadSharesItsNeighboursAndBothAreTold() {
    start(FakeHost.of(HostPreset.GPU_NODE));
    fake.port("mlx5_2", 1).linkDown();

    assertThat(names(share(2).ports())).containsExactly("mlx5_3");
    assertThat(names(share(2).sharedPorts())).containsExactly("mlx5_3");
    assertThat(names(share(3).sharedPorts())).containsExactly("mlx5_3");
    assertThat(share(2, 3).sharedPorts()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"down", "slow", "hung"})
  void aFaultMovesNoOtherGpuEvenWhereAllCardsAreEquallyNear(String fault) {
    start(flat(4));
    RdmaHost host = fake.host().withDeadline(Duration.ofSeconds(1));
    switch (fault) {
      case "down" -> fake.port("mlx5_1", 1).linkDown();
      case "slow" -> fake.port("mlx5_1", 1).rate("100 Gb/sec (4X EDR)");
      default -> fake.device("mlx5_1").hang();
    }

    for (int i : List.of(0, 2, 3)) {
      assertThat(names(Share.of(host, List.of(gpus.get(i))).ports())).containsExactly("mlx5_" + i);
    }
    assertThat(names(Share.of(host, List.of(gpus.get(1))).ports()))
        .containsExactly(fault.equals("slow") ? "mlx5_1" : "mlx5_0");
    fake.device("mlx5_1").release();
  }

  @Test
  @Tag("slow")
  void aHostWithNoDeadlineIsNotHeldUpByAHungAdapterForEver() {
    start(FakeHost.of(HostPreset.GPU_NODE));
    fake.device("mlx5_0").hang();

    assertThat(names(share(7).ports())).containsExactly("mlx5_7");
    assertThat(names(share(0).ports())).containsExactly("mlx5_1");
    fake.device("mlx5_0").release();
  }

  @Test
  void withNoGpusItIsEveryUsableRailWithItsGidIndex() {
    start(
        FakeHost.builder()
            .mlx5Roce("a", "eth0")
            .mlx5Roce("b", "eth1")
            .addresses("eth0", "192.0.2.1")
            .addresses("eth1", "192.0.2.2")
            .build());

    assertThat(share().variables())
        .containsExactly(
            "NCCL_IB_HCA", "=a:1,b:1",
            "NCCL_IB_GID_INDEX", "3",
            "UCX_NET_DEVICES", "a:1,b:1",
            "UCX_IB_GID_INDEX", "3",
            "NVSHMEM_HCA_LIST", "a:1,b:1",
            "NVSHMEM_IB_GID_INDEX", "3");
    assertThat(share().cpus()).isNotEmpty();
  }

  @Test
  void refusalsSayWhy() {
    start(FakeHost.of(HostPreset.GPU_NODE));
    PciAddress adapter = fake.host().device("mlx5_0").orElseThrow().pciAddress().orElseThrow();
    assertThat(assertThrows(RdmaException.class, () -> Share.of(fake.host(), List.of(adapter))))
        .hasMessageThat()
        .isEqualTo("there is no GPU at " + adapter + "; the GPUs are " + gpus);

    IntStream.range(0, 8).forEach(i -> fake.port("mlx5_" + i, 1).linkDown());
    assertThat(assertThrows(RdmaException.class, () -> share(0)))
        .hasMessageThat()
        .containsMatch("no rail is usable; mlx5_0/1: .*it is not active");
  }

  @Test
  void portsThatWereGivenNeedNotBeRailsButMustWork() {
    start(FakeHost.of(HostPreset.GPU_NODE));
    fake.port("mlx5_0", 1).linkDown();
    Function<String, Share> given =
        port ->
            Share.ofPorts(
                List.of(PortId.parse(port)), fake.host().rails(), fake.host().endpoints());

    assertThat(given.apply("mlx5_bond_0/1").variables())
        .containsEntry("NCCL_IB_HCA", "=mlx5_bond_0:1");
    assertThat(assertThrows(RdmaException.class, () -> given.apply("mlx5_0/1")))
        .hasMessageThat()
        .contains("it is not active");
  }
}
