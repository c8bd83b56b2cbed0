package io.rdmamap.job;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.DeviceProfile;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.HostPreset;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class AllocatorTest {
  @AutoClose private final FakeHost fake = FakeHost.of(HostPreset.GPU_NODE);
  private final Allocator allocator = Allocator.of(fake.host());
  private final List<PciAddress> gpus =
      fake.host().gpus().stream().map(PciFunction::address).toList();

  private List<Integer> numbers(Lease lease) {
    return lease.gpus().stream().map(gpu -> gpus.indexOf(gpu.address())).toList();
  }

  private static List<String> rails(Lease lease) {
    return Lists.transform(lease.ports(), PortId::device);
  }

  private static String refusal(Executable request) {
    return assertThrows(RdmaException.class, request).getMessage();
  }

  @Test
  void smallRequestsLeaveANumaNodeAndSwitchesWhole() {
    Lease one = allocator.acquire(1);
    assertThat(numbers(one)).containsExactly(0);
    assertThat(numbers(allocator.acquire(2))).containsExactly(2, 3);
    assertThat(numbers(allocator.acquire(1))).containsExactly(1);
    Lease four = allocator.acquire(4);
    assertThat(four.share().numaNodes()).containsExactly(1);
    assertThat(four.share()).isEqualTo(Share.of(fake.host(), gpus.subList(4, 8)));

    four.close();
    one.close();
    assertThat(numbers(allocator.acquire(1))).containsExactly(0);
    assertThat(numbers(allocator.acquire(3))).containsExactly(4, 5, 6);
  }

  @Test
  void aRequestForMoreThanANodeTakesOneWholeAndOneSwitch() {
    allocator.acquire(List.of(gpus.get(0)));
    assertThat(numbers(allocator.acquire(6))).containsExactly(2, 3, 4, 5, 6, 7);
  }

  @Test
  void gpusThatMustShareARailGoLastAndADeadRailNever() {
    fake.port("mlx5_1", 1).linkDown();

    assertThat(numbers(allocator.acquire(2))).containsExactly(2, 3);
    assertThat(numbers(allocator.acquire(4))).containsExactly(4, 5, 6, 7);
    assertThat(rails(allocator.acquire(2))).containsExactly("mlx5_0");
  }

  @Test
  void aGpuThatHasGoneIsNotHandedOutAndTheOthersKeepTheirRails() {
    Lease first = allocator.acquire(List.of(gpus.get(7)));
    fake.unplugGpu(gpus.get(0));

    assertThat(refusal(() -> allocator.acquire(List.of(gpus.get(0)))))
        .contains("there is no GPU at");
    assertThat(refusal(() -> allocator.acquire(7)))
        .isEqualTo("cannot lease 7 GPUs: the host has 7, with 1 leased and 6 free");
    assertThat(rails(allocator.acquire(List.of(gpus.get(1))))).containsExactly("mlx5_1");
    assertThat(allocator.leases()).contains(first);
  }

  @Test
  void aRefusalSaysWhyAndTakesNothing() {
    allocator.acquire(List.of(gpus.get(3)));
    assertThat(refusal(() -> allocator.acquire(gpus)))
        .isEqualTo("the GPU " + gpus.get(3) + " is leased");
    assertThat(allocator.freeGpus()).hasSize(7);

    fake.device("mlx5_0").rename("a,b");
    assertThat(refusal(() -> allocator.acquire(7))).contains("cannot hold its name");
    assertThat(numbers(allocator.acquire(6))).doesNotContain(0);

    fake.devices().forEach(device -> device.port(1).linkDown());
    assertThat(refusal(() -> allocator.acquire(1))).contains("no rail is usable");
    assertThrows(IllegalArgumentException.class, () -> allocator.acquire(0));
  }

  @Test
  void railsAloneAreThoseThatNoLeaseHasUnderAnyName() {
    allocator.acquire(2);
    fake.device("mlx5_0").rename("renamed");
    fake.port("mlx5_2", 1).linkDown();

    assertThat(rails(allocator.acquireRails(1))).containsExactly("mlx5_3");
    assertThat(refusal(() -> allocator.acquireRails(5)))
        .startsWith(
            "cannot lease 5 rails: the host has 8, with 3 leased and 4 free; a job cannot be given mlx5_2/1: ");
    assertThat(refusal(() -> allocator.acquireRails(List.of(PortId.parse("renamed/1")))))
        .contains("is leased");
    assertThat(refusal(() -> allocator.acquireRails(List.of(PortId.parse("mlx5_2/1")))))
        .contains("not active");
    assertThat(rails(allocator.acquireRails(List.of(PortId.parse("mlx5_4/1")))))
        .containsExactly("mlx5_4");
    assertThat(numbers(allocator.acquire(3))).containsExactly(5, 6, 7);
  }

  /** Eight GPUs and rails, with two of each on a switch and two switches on a NUMA node. */
  private static FakeHost.Builder server(DeviceProfile profile) {
    FakeHost.Builder host = FakeHost.builder();
    IntStream.range(0, 4)
        .forEach(i -> host.pciSwitch("s" + i, pci -> pci.numaNode(i / 2).hostBridge(i)));
    for (int i = 0; i < 8; i++) {
      String pciSwitch = "s" + i / 2;
      String netdev = "eth" + i;
      host.gpu(pci -> pci.behind(pciSwitch))
          .device(
              profile,
              "mlx5_" + i,
              device -> device.netdevs(netdev).pci(pci -> pci.behind(pciSwitch)));
    }
    return host;
  }

  @Test
  void spareCardsDoNotPullAJobAcrossNumaNodes() {
    try (FakeHost spare =
        server(DeviceProfile.MLX5)
            .device(DeviceProfile.MLX5, "mlx5_8", device -> device.pci(pci -> pci.behind("s0")))
            .device(DeviceProfile.MLX5, "mlx5_9", device -> device.pci(pci -> pci.behind("s2")))
            .build()) {
      Allocator own = Allocator.of(spare.host());

      assertThat(own.acquire(2).share().numaNodes()).containsExactly(0);
      assertThat(own.acquire(4).share().numaNodes()).containsExactly(1);
    }
  }

  @Test
  void aRailThatCannotGoWithTheOthersBlocksNoRequestThatTheyCanMeet() {
    try (FakeHost odd =
        server(DeviceProfile.MLX5_ROCE).addresses("eth0", "169.254.7.7", "192.0.2.99").build()) {
      odd.device("mlx5_1").rename("a:b");
      Allocator own = Allocator.of(odd.host());

      assertThat(refusal(() -> own.acquire(7))).contains("take one GID index");
      assertThat(own.acquire(3).share().numaNodes()).containsExactly(1);
      assertThat(rails(own.acquireRails(3))).containsExactly("mlx5_2", "mlx5_3", "mlx5_7");
      assertThat(rails(own.acquireRails(1))).containsExactly("mlx5_0");
    }
  }

  @Test
  void aShareNamesThePortsThatALeaseHasBorrowed() {
    fake.port("mlx5_0", 1).linkDown();
    Lease borrower = allocator.acquire(List.of(gpus.get(0)));
    fake.port("mlx5_0", 1).linkUp();

    assertThat(allocator.acquire(List.of(gpus.get(1))).share().sharedPorts())
        .isEqualTo(borrower.ports());
  }

  @Test
  void aDeviceWithNoGuidIsFollowedByItsAddress() {
    FakeHost.Builder host = server(DeviceProfile.MLX5);
    IntStream.range(0, 8)
        .forEach(i -> host.alter("mlx5_" + i, device -> device.nodeGuid("0000:0000:0000:0000")));
    try (FakeHost guest = host.build()) {
      guest.port("mlx5_1", 1).transmit(4_000_000);
      Allocator own = Allocator.of(guest.host());
      Lease lease = own.acquireRails(List.of(PortId.parse("mlx5_0/1")));
      guest.device("mlx5_0").rename("rail0").port(1).transmit(4000);
      guest.device("mlx5_1").rename("mlx5_0");

      assertThat(lease.usage().traffic().txBytes().longValueExact()).isEqualTo(4000);
      assertThat(refusal(() -> own.acquireRails(List.of(PortId.parse("rail0/1")))))
          .contains("is leased");
    }
  }

  @Test
  void threadsNeverHoldOneGpuAtOnce() throws Exception {
    Set<PciAddress> held = ConcurrentHashMap.newKeySet();
    Callable<Void> job =
        () -> {
          for (int i = 0; i < 5; i++) {
            try (Lease lease = allocator.acquire(2)) {
              lease.gpus().forEach(gpu -> assertThat(held.add(gpu.address())).isTrue());
              assertThat(lease.usage().sharedPorts()).isEmpty();
              lease.gpus().forEach(gpu -> held.remove(gpu.address()));
            }
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Void> result : threads.invokeAll(Collections.nCopies(4, job))) {
        result.get();
      }
    } finally {
      threads.shutdown();
    }
    assertThat(allocator.leases()).isEmpty();
    fake.assertNoOpenHandles();
  }

  @Test
  void aRestoredLeaseKeepsWhatItsJobWasGivenThoughItHasFailed() {
    Lease lease = allocator.acquire(2);
    String saved = lease.save();
    fake.port("mlx5_1", 1).linkDown();
    fake.unplugGpu(gpus.get(0));
    fake.device("mlx5_0").rename("other");
    fake.device("mlx5_5").rename("mlx5_0");

    Allocator after = Allocator.of(fake.host());
    Lease again = after.restore("\uFEFF" + saved.replace("\n", "\r\n"));
    assertThat(again.id()).isEqualTo(lease.id());
    assertThat(numbers(again)).containsExactly(0, 1);
    assertThat(again.variables()).isEqualTo(lease.variables());
    assertThat(again.deviceNodes()).isEqualTo(lease.deviceNodes());
    assertThat(again.share().cpus()).isEqualTo(lease.share().cpus());
    assertThat(refusal(() -> after.acquireRails(List.of(PortId.parse("other/1")))))
        .contains("is leased");
    assertThat(after.freeGpus()).hasSize(6);
    assertThat(refusal(() -> after.restore(saved))).contains("open already");

    again.close();
    after.acquire(List.of(gpus.get(1)));
    assertThat(refusal(() -> after.restore(saved))).contains("is leased");
  }

  @Test
  void aSavedLeaseThatIsDamagedOrOfAnotherBootIsRefused() {
    fake.file("/proc/sys/kernel/random/boot_id", "first");
    String saved = allocator.acquire(1).save();
    Allocator after = Allocator.of(fake.host());

    for (int end = 0; end < saved.strip().length(); end += 37) {
      String cut = saved.substring(0, end);
      assertThrows(IllegalArgumentException.class, () -> after.restore(cut));
    }
    assertThat(assertThrows(IllegalArgumentException.class, () -> after.restore("rdmamap.lease=2")))
        .hasMessageThat()
        .contains("a later release");
    fake.file("/proc/sys/kernel/random/boot_id", "another");
    assertThat(refusal(() -> after.restore(saved))).contains("before a reboot");
  }
}
