package io.rdmamap.it.kernel;

import static com.google.common.truth.Truth.assertThat;
import static io.rdmamap.it.kernel.Live.HOST;
import static io.rdmamap.it.kernel.Live.RXE0;
import static io.rdmamap.it.kernel.guest.Caller.ROOT;
import static io.rdmamap.support.Await.await;

import io.rdmamap.RdmaDevices;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PartitionTable;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.it.kernel.guest.Guest;
import io.rdmamap.it.support.ToolOutput;
import io.rdmamap.support.cli.Outcome;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class InventoryTest {
  @Test
  void equalsWhatTheToolsPrint(Guest guest) {
    guest.netdev("veth0.100", "link veth0 type vlan id 100");
    guest.address("veth0.100", "198.51.100.1/24");
    guest.address("veth0", "2001:db8::1/64");
    guest.change("ip link add down0 type dummy", "ip link del down0");
    guest.rxe("rxe10", "down0");
    guest.netdev("up0", "type dummy");
    guest.rxe("rxe2", "up0");
    Live.awaitGid("rxe0", "2001:db8::1");

    Inventory inventory = HOST.inventory();

    assertThat(inventory.problems()).isEmpty();
    ToolOutput.checkRdma(inventory, Guest.rdma("dev"), Guest.rdma("link"));
    ToolOutput.checkDevinfo(inventory, ROOT.sh("ibv_devinfo -v"));
    ToolOutput.checkAddresses(inventory, ROOT.run("ip", "-j", "addr").json());
    assertThat(HOST.deviceNames()).containsExactly("rxe0", "rxe1", "rxe2", "rxe10").inOrder();
    assertThat(inventory.port(RXE0).orElseThrow().netdevs()).containsExactly("veth0", "veth0.100");
    assertThat(inventory.port(new PortId("rxe10", 1)).orElseThrow().state())
        .isEqualTo(PortState.DOWN);
  }

  @Test
  void softwareDeviceHasADriverAndNoPlace() {
    RdmaDevice device = RdmaDevices.list().get(0);

    assertThat(device.driver()).hasValue("rxe");
    assertThat(device.pciAddress()).isEmpty();
    assertThat(device.numaNode()).isEmpty();
    assertThat(HOST.partitionTable(RXE0).keys()).containsExactly(new PartitionTable.Key(0, 0xffff));
  }

  @Test
  void charDevicesAreTheNodesInDev() {
    String nodes =
        ROOT.sh(
            """
            cd /sys/class
            for owner in $(grep -lx rxe1 infiniband_*/*/ibdev) misc/rdma_cm/dev; do
              stat -c '%n %Hr:%Lr true' /dev/infiniband/$(basename ${owner%/*})
            done
            """);

    // uverbs, umad and rdma_cm. Linux 6.1 also gives a RoCE port an issm.
    assertThat(nodes.lines().count()).isAtLeast(3);
    assertThat(
            HOST.device("rxe1").orElseThrow().charDevices().stream()
                .map(
                    node ->
                        String.format(
                            Locale.ROOT,
                            "%s %d:%d %b",
                            node.path(),
                            node.major().orElseThrow(),
                            node.minor().orElseThrow(),
                            node.isPresent()))
                .toList())
        .containsExactlyElementsIn(nodes.lines().toList());
  }

  @Test
  void gidAfterAHoleKeepsItsIndex(Guest guest) {
    guest.address("veth1", "198.51.100.2/24");
    guest.address("veth1", "203.0.113.2/24");
    Live.awaitGid("rxe1", "203.0.113.2");
    int hole = Live.gidOf(HOST, "rxe1", "198.51.100.2").orElseThrow().index();

    ROOT.sh("ip addr del 198.51.100.2/24 dev veth1");
    await("the GID to go", () -> !Live.hasGid("rxe1", "198.51.100.2"));

    Inventory inventory = HOST.inventory();
    assertThat(inventory.problems()).isEmpty();
    assertThat(inventory.port(Live.RXE1).orElseThrow().gid(hole)).isEmpty();
    assertThat(Live.gidOf(HOST, "rxe1", "203.0.113.2").orElseThrow().index()).isGreaterThan(hole);
    ToolOutput.checkDevinfo(inventory, ROOT.sh("ibv_devinfo -v"));
  }

  @Test
  void renamedDeviceIsTheSameUnderItsNewName(Guest guest) {
    RdmaDevice before = HOST.device("rxe1").orElseThrow();

    // A name that suggests another driver.
    guest.change("rdma dev set rxe1 name mlx5_0", "rdma dev set mlx5_0 name rxe1");

    RdmaDevice after = HOST.device("mlx5_0").orElseThrow();
    assertThat(HOST.device("rxe1")).isEmpty();
    assertThat(after.driver()).hasValue("rxe");
    assertThat(after.nodeGuid()).isEqualTo(before.nodeGuid());
    assertThat(after.charDevices()).isEqualTo(before.charDevices());
    assertThat(HOST.portsOf("veth1")).containsExactly(new PortId("mlx5_0", 1));
    assertThat(Outcome.ofRdmamap("list", "--json").json().at("/devices/0/nodeGuid"))
        .isEqualTo(Guest.rdma("dev show mlx5_0").at("/0/node_guid"));
  }

  @Test
  void hostWithoutDevicesIsEmpty(Guest guest) {
    guest.change(
        "rdma link del rxe0; rdma link del rxe1",
        "for n in 0 1; do rdma link add rxe$n type rxe netdev veth$n; done");

    assertThat(HOST.inventory().devices()).isEmpty();
    assertThat(HOST.inventory().problems()).isEmpty();
    assertThat(HOST.counters().ports()).isEmpty();
    assertThat(HOST.portsOf("veth0")).isEmpty();
  }
}
