package io.rdmamap.device;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Lists;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.Fault;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InventoryChangeTest {
  private final FakeHost fake =
      FakeHost.builder().mlx5Roce("a", "eth0").mlx5("b").addresses("eth0", "192.0.2.1").build();
  private final Inventory before = fake.host().inventory();

  @AfterEach
  void close() {
    fake.close();
  }

  private List<String> changes() {
    return Lists.transform(
        InventoryChange.between(before, fake.host().inventory()), InventoryChange::toString);
  }

  @Test
  void removedAndAdded() {
    assertThat(changes()).isEmpty();
    fake.device("b").unplug();
    assertThat(changes()).containsExactly("b: removed");
    assertThat(getOnlyElement(InventoryChange.between(fake.host().inventory(), before)).toString())
        .isEqualTo("b: added");
  }

  @Test
  void firmwarePcieLinkMtuAndLid() {
    RdmaDevice b = before.device("b").orElseThrow();
    fake.file("/sys/class/infiniband/b/fw_ver", "28.99.1\n")
        .file("/sys/class/infiniband/b/device/current_link_width", "4\n")
        .file("/sys/class/infiniband/b/ports/1/lid", "0x4d\n")
        .file("/sys/class/infiniband/a/ports/1/lid", "0x4d\n")
        .file("/sys/class/net/eth0/mtu", "9000\n");

    assertThat(changes())
        .containsExactly(
            "a/1: MTU 1024 became 4096",
            "b: firmware " + b.firmwareVersion().orElseThrow() + " became 28.99.1",
            "b: PCIe link 32.0 GT/s x16 became 32.0 GT/s x4",
            "b/1: LID " + b.ports().get(0).lid().orElseThrow() + " became 77");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "infiniband/b/fw_ver",
        "infiniband/b/device/current_link_width",
        "infiniband/b/ports/1/lid",
        "net/eth0/mtu"
      })
  void propertyThatCannotBeReadHasNotChanged(String file) {
    fake.fail("/sys/class/" + file, Fault.IO_ERROR);
    assertThat(changes()).isEmpty();
    assertThat(InventoryChange.between(fake.host().inventory(), before)).isEmpty();
  }

  @Test
  void swappedNamesGoByWayOfAThird() {
    fake.device("a").rename("x");
    fake.device("b").rename("a");
    fake.device("x").rename("b");
    assertThat(changes())
        .containsExactly("b~: renamed from b", "b: renamed from a", "a: renamed from b~")
        .inOrder();
  }

  @Test
  void anotherAdapterUnderTheSameNameIsNew() {
    fake.file("/sys/class/infiniband/b/node_guid", "0002:c903:0000:9999\n");
    assertThat(changes()).containsExactly("b: removed", "b: added").inOrder();
  }

  @Test
  void unreadableGuidIsNoChange() {
    fake.fail("/sys/class/infiniband/b/node_guid", Fault.IO_ERROR);
    assertThat(changes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gids", "gids/0", "gid_attrs/types", "gid_attrs/types/0"})
  void unreadableGidIsNeitherRemovedNorAdded(String file) {
    for (String device : List.of("a", "b")) {
      fake.fail("/sys/class/infiniband/" + device + "/ports/1/" + file, Fault.IO_ERROR);
    }
    assertThat(changes()).isEmpty();
    assertThat(InventoryChange.between(fake.host().inventory(), before)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "ports", "ports/1", "ports/1/state", "ports/1/rate", "ports/1/link_layer"})
  void whatIsUnreadIsNoChangeEitherWay(String entry) {
    fake.fail("/sys/class/infiniband/a/" + entry, Fault.PERMISSION_DENIED);
    assertThat(fake.host().inventory().isComplete()).isFalse();
    assertThat(changes()).isEmpty();
    assertThat(InventoryChange.between(fake.host().inventory(), before)).isEmpty();
  }

  @Test
  void changeShowsBesideWhatIsUnread() {
    fake.fail("/sys/class/infiniband/a/ports", Fault.PERMISSION_DENIED);
    fake.fail("/sys/class/infiniband/b/ports/1/phys_state", Fault.IO_ERROR);
    fake.port("b", 1).noSubnetManager();
    assertThat(changes()).containsExactly("b/1: ACTIVE (LinkUp) became INIT (UNKNOWN)");
  }

  @Test
  void stateAndRate() {
    fake.port("b", 1).noSubnetManager().rate("200 Gb/sec (2X NDR)");
    assertThat(changes())
        .containsExactly(
            "b/1: ACTIVE (LinkUp) became INIT (LinkUp)",
            "b/1: 400 Gb/sec (4X NDR) became 200 Gb/sec (2X NDR)");
  }

  @Test
  void gidOnAnotherNetdevHasMoved() {
    fake.file("/sys/class/infiniband/a/ports/1/gid_attrs/ndevs/3", "eth0.7\n");
    assertThat(changes()).containsExactly("a/1: RoCE v2 GID 192.0.2.1 moved from eth0 to eth0.7");
  }

  @Test
  void gidMoved() {
    fake.netdev("eth0").removeAddress("192.0.2.1");
    assertThat(changes()).contains("a/1: RoCE v2 GID 192.0.2.1 removed from index 3");
    fake.netdev("eth0").addAddress("192.0.2.9").addAddress("192.0.2.1");
    assertThat(changes())
        .containsExactly(
            "a/1: RoCE v1 GID 192.0.2.9 added at index 2",
            "a/1: RoCE v2 GID 192.0.2.9 added at index 3",
            "a/1: RoCE v1 GID 192.0.2.1 moved from index 2 to 4",
            "a/1: RoCE v2 GID 192.0.2.1 moved from index 3 to 5");
  }
}
