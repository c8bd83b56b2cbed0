package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.device.PortId;
import org.junit.jupiter.api.Test;

class NetdevMappingTest {
  private static final PortId A = new PortId("a", 1);
  private static final PortId B = new PortId("b", 1);
  private static final String V2 = "RoCE v2";

  private final Tree tree = new Tree();
  private final String first = tree.pci("pci0000:00/0000:03:00.0", "mlx5_core");
  private final String second = tree.pci("pci0000:00/0000:03:00.1", "mlx5_core");

  @Test
  void vlanOverABondOfTwoDevices() {
    tree.rdma(first, "a")
        .rdma(second, "b")
        .netdev(first, "eth0")
        .netdev(second, "eth1")
        .netdev(null, "lo");
    tree.stack("bond0", "eth0", "eth1").stack("bond0.77", "bond0").stack("bond0.78", "bond0");
    tree.gid(Tree.port("a"), 0, "fe80::1", V2, "bond0")
        .gid(Tree.port("a"), 3, "192.0.2.1", V2, "bond0.77")
        .gid(Tree.port("b"), 0, "fe80::1", V2, "bond0");
    RdmaHost host = tree.host();
    assertThat(tree.firstPort("a").netdevs())
        .containsExactly("bond0", "bond0.77", "eth0")
        .inOrder();
    assertThat(host.portsOf("bond0.77")).containsExactly(A, B);
    assertThat(host.portsOf("bond0.78")).containsExactly(A, B);
    assertThat(host.portsOf("eth1")).containsExactly(B);
    assertThat(host.portsOf("lo")).isEmpty();
    assertThat(host.physicalNetdevsOf(A)).containsExactly("eth0");
  }

  @Test
  void aggregatedDeviceStandsForEveryMember() {
    tree.rdma(first, "a")
        .netdev(first, "eth0")
        .netdev(second, "eth1")
        .stack("bond0", "eth0", "eth1");
    tree.gid(Tree.port("a"), 0, "fe80::1", V2, "bond0");
    assertThat(tree.host().netdevsOf(A)).containsExactly("bond0", "eth0", "eth1");
    assertThat(tree.host().portsOf("eth1")).containsExactly(A);
    assertThat(tree.host().physicalNetdevsOf(A)).containsExactly("eth0", "eth1");
  }

  @Test
  void bondMemberOfAnotherCardDoesNotCarryRdma() {
    String other = tree.pci("pci0000:00/0000:09:00.0", "igb");
    tree.rdma(first, "a")
        .netdev(first, "eth0")
        .netdev(other, "eno1")
        .stack("bond0", "eth0", "eno1");
    tree.gid(Tree.port("a"), 0, "fe80::1", V2, "bond0");
    assertThat(tree.host().portsOf("eno1")).isEmpty();
    assertThat(tree.host().physicalNetdevsOf(A)).containsExactly("eth0");
  }

  @Test
  void bridgesOtherMembersAreNotThePorts() {
    tree.rdma(first, "a").netdev(first, "eth0").netdev(null, "tap0").stack("br0", "eth0", "tap0");
    tree.gid(Tree.port("a"), 0, "fe80::1", V2, "eth0")
        .gid(Tree.port("a"), 1, "192.0.2.1", V2, "br0");
    assertThat(tree.host().portsOf("br0")).containsExactly(A);
    assertThat(tree.host().portsOf("tap0")).isEmpty();
    assertThat(tree.host().physicalNetdevsOf(A)).containsExactly("eth0");
  }

  @Test
  void ipoibMatchesByPortGuidDespiteAStalePrefix() {
    String address = "address=80:00:00:48:fe:80:00:00:00:00:00:00:00:02:c9:03:00:f9:bf:a2";
    tree.rdma(first, "a").files(Tree.device("a"), "node_guid=0002:c903:00f9:bfa0");
    tree.files(
        Tree.device("a") + "/ports",
        "1/link_layer=InfiniBand",
        "1/gids/0=fec0:0000:0000:0001:0002:c903:00f9:bfa1",
        "2/link_layer=InfiniBand",
        "2/gids/0=fec0:0000:0000:0001:0002:c903:00f9:bfa2");
    tree.netdev(first, "ib1", address, "ifindex=5", "iflink=5")
        .netdev(null, "child", address, "ifindex=6", "iflink=5");
    PortId port = new PortId("a", 2);
    assertThat(tree.host().netdevsOf(A)).isEmpty();
    assertThat(tree.host().netdevsOf(port)).containsExactly("ib1", "child").inOrder();
    assertThat(tree.host().portsOf("child")).containsExactly(port);
    assertThat(tree.host().netdev("child").orElseThrow().lowers()).containsExactly("ib1");
    assertThat(tree.host().physicalNetdevsOf(port)).containsExactly("ib1");
  }

  @Test
  void withoutGidsThePortNumberDecidesAndRepresentorsAreLeftOut() {
    tree.rdma(first, "a")
        .files(Tree.device("a") + "/ports", "1/link_layer=Ethernet", "2/link_layer=Ethernet");
    tree.netdev(first, "eth0", "dev_port=0", "phys_port_name=p0")
        .netdev(first, "eth1", "dev_id=0x1")
        .netdev(first, "rep0", "dev_port=0", "phys_port_name=pf0vf0");
    assertThat(tree.host().netdevsOf(A)).containsExactly("eth0");
    assertThat(tree.host().portsOf("eth1")).containsExactly(new PortId("a", 2));
  }

  @Test
  void podsOwnEth0IsNotTheHosts() {
    tree.rdma(first, "a")
        .netdev(null, "eth0", "address=02:00:00:00:00:99")
        .netdev(null, "net1", "address=02:00:00:00:00:77");
    tree.gid(Tree.port("a"), 0, "fe80::bace:f6ff:fe01:203", V2, "eth0")
        .gid(Tree.port("a"), 5, "192.0.2.12", V2, "net1");
    assertThat(tree.host().portsOf("eth0")).isEmpty();
    assertThat(tree.host().portsOf("net1")).containsExactly(A);

    tree.files("class/net/eth0", "address=b8:ce:f6:01:02:03");
    assertThat(tree.host().portsOf("eth0")).containsExactly(A);
  }

  @Test
  void anotherPodsMacvlanOfTheSameNameIsNotOurs() {
    tree.rdma(first, "a").rdma(second, "b").netdev(null, "net1", "address=02:00:00:00:00:77");
    tree.gid(Tree.port("a"), 4, "fe80::ff:fe00:77", V2, "net1")
        .gid(Tree.port("b"), 4, "fe80::ff:fe00:88", V2, "net1");
    assertThat(tree.host().portsOf("net1")).containsExactly(A);
    assertThat(tree.host().physicalNetdevsOf(B)).isEmpty();
  }

  @Test
  void podsMacvlanMayHaveItsParentsName() {
    tree.rdma(first, "a").netdev(null, "eth0", "address=02:00:00:00:00:77");
    tree.gid(Tree.port("a"), 0, "fe80::bace:f6ff:fe01:203", V2, "eth0")
        .gid(Tree.port("a"), 4, "fe80::ff:fe00:77", V2, "eth0");
    assertThat(tree.host().portsOf("eth0")).containsExactly(A);
  }

  @Test
  void stackThatLoopsEnds() {
    tree.stack("x", "y").stack("y", "x");
    assertThat(tree.host().portsOf("x")).isEmpty();
  }
}
