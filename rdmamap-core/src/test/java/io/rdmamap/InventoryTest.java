package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.net.InetAddresses;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.GidType;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PartitionTable;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.value.FunctionBuilder;
import io.rdmamap.internal.value.PortBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InventoryTest {
  private static final String PORT = Tree.port("a");
  private final Tree tree = new Tree();

  @Test
  void devicesComeInNaturalOrderWhateverTheyLack() {
    tree.files(Tree.device("mlx5_10"), "board_id=MT_1")
        .dir(Tree.device("mlx5_2"))
        .dir(Tree.device("irdma0"));
    tree.files("class/infiniband", ".DS_Store=x", "._mlx5_2=x");
    assertThat(tree.host().devices().stream().map(RdmaDevice::name))
        .containsExactly("irdma0", "mlx5_2", "mlx5_10")
        .inOrder();
    assertThat(tree.host().inventory().problems()).isEmpty();
  }

  @Test
  void readsAPort() {
    tree.files(
        PORT,
        "state=2: INIT",
        "phys_state=5: LinkUp",
        "link_layer=InfiniBand",
        "rate=2.5 Gb/sec (1X SDR)",
        "lid=0xffff",
        "sm_lid=0x0",
        "lid_mask_count=2",
        "cap_mask=0xa751e848");
    RdmaPort port = tree.firstPort("a");
    assertThat(port)
        .isEqualTo(
            PortBuilder.of(new PortId("a", 1))
                .state(PortState.INIT)
                .physicalState(PhysicalState.LINK_UP)
                .linkLayer(LinkLayer.INFINIBAND)
                .rate(LinkRate.parse("2.5 Gb/sec (1X SDR)"))
                .lid(OptionalInt.of(65535))
                .smLid(OptionalInt.of(0))
                .lmc(OptionalInt.of(2))
                .capabilityMask(OptionalLong.of(0xa751e848L))
                .build());
  }

  @Test
  void namesOfALaterKernelPassThrough() {
    tree.files(
        PORT,
        "state=9: DORMANT",
        "phys_state=9: <unknown>",
        "link_layer=UltraEthernet",
        "rate=1600 Gb/sec (4X GDR)");
    RdmaPort port = tree.firstPort("a");
    assertThat(port.state().name()).isEqualTo("DORMANT");
    assertThat(port.physicalState().code()).hasValue(9);
    assertThat(port.linkLayer().name()).isEqualTo("UltraEthernet");
    assertThat(port.rate().orElseThrow().speed()).hasValue("GDR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"state", "phys_state", "rate", "lid", "cap_mask", "link_layer", "gids/0"})
  void malformedFileCostsItsOwnValue(String file) {
    tree.files(PORT, "sm_lid=0x7", file + "=-3 apples");
    Inventory inventory = tree.host().inventory();
    assertThat(inventory.ports())
        .containsExactly(PortBuilder.of(new PortId("a", 1)).smLid(OptionalInt.of(7)).build());
    assertThat(inventory.problems()).hasSize(1);
    assertThat(inventory.problems().get(0).toString())
        .matches("/sys/" + PORT + "/" + file + ": malformed: expected .*-3 apples.*");
  }

  @Test
  void valuesAsCopiesSaveThem() {
    String text = "4: ACTIVE\n";
    for (byte[] saved :
        List.of(
            "4: ACTIVE".getBytes(UTF_8),
            "4: ACTIVE\r\n".getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE),
            Arrays.copyOf(text.getBytes(UTF_8), 4096),
            Arrays.copyOf(text.getBytes(UTF_8), 65536))) {
      assertThat(tree.raw(PORT + "/state", saved).firstPort("a").state())
          .isEqualTo(PortState.ACTIVE);
    }
  }

  @Test
  void oversizedAttributeIsRefused() {
    Inventory inventory =
        tree.raw(Tree.device("a") + "/fw_ver", new byte[65537]).host().inventory();
    assertThat(inventory.devices().get(0).firmwareVersion()).isEmpty();
    assertThat(inventory.problems().get(0).message()).contains("64 KiB");
  }

  @Test
  void gidTableKeepsItsHoles() {
    tree.files(PORT, "gids/0=" + Tree.ZERO_GID, "gids/1=" + Tree.ZERO_GID);
    tree.gid(PORT, 6, "192.0.2.12", "IB/RoCE v1", "net1")
        .gid(PORT, 7, "192.0.2.12", "RoCE v2", "net1")
        .gid(PORT, 10, "2001:db8::", "RoCE v2", "net1");
    RdmaPort port = tree.firstPort("a");
    assertThat(port.gids().stream().map(GidEntry::index)).containsExactly(6, 7, 10).inOrder();
    assertThat(port.gid(6).orElseThrow().type()).isEqualTo(GidType.ROCE_V1);
    assertThat(port.gid(7).orElseThrow().ipAddress())
        .hasValue(InetAddresses.forString("192.0.2.12"));
    assertThat(port.gid(0)).isEmpty();
  }

  @Test
  void iwarpGidIsNoAddress() {
    tree.files(Tree.device("a"), "node_type=4: RNIC")
        .gid(PORT, 0, "3cfd:fe01:0203::", "IB/RoCE v1", "eth0");
    GidEntry entry = tree.firstPort("a").gids().get(0);
    assertThat(entry.type()).isEqualTo(GidType.IWARP);
    assertThat(entry.ipAddress()).isEmpty();
    assertThat(entry.netdev()).hasValue("eth0");
  }

  @Test
  void softwareDevicesHaveADriverAndNoPci() {
    tree.files("devices/virtual/infiniband", "mlx5_0/parent=eth0", "b/node_type=4: RNIC");
    tree.link(Tree.device("mlx5_0"), "../../devices/virtual/infiniband/mlx5_0")
        .link(Tree.device("b"), "../../devices/virtual/infiniband/b");
    assertThat(tree.host().devices().stream().map(device -> device.driver().orElseThrow()))
        .containsExactly("siw", "rxe");
    assertThat(tree.host().devices().get(1).pciAddress()).isEmpty();
    assertThat(tree.host().devices().get(1).numaNode()).isEmpty();
  }

  @Test
  void pciRelations() {
    String bridge = "pci0000:16/0000:16:02.0/";
    String pf = tree.pci(bridge + "0000:17:00.0", "mlx5_core");
    String vf = tree.pci(bridge + "0000:17:00.2", "mlx5_core");
    tree.files(
        pf,
        "numa_node=1",
        "local_cpulist=2-3,8",
        "current_link_speed=8 GT/s",
        "current_link_width=8",
        "max_link_speed=32.0 GT/s PCIe",
        "max_link_width=16",
        "mlx5_core.sf.2/sfnum=88");
    tree.files(vf, "numa_node=-1", "current_link_speed=Unknown", "current_link_width=0");
    tree.link(pf + "/virtfn10", "../0000:17:00.2")
        .link(pf + "/virtfn9", "../0000:17:00.1")
        .link(vf + "/physfn", "../0000:17:00.0");
    tree.rdma(pf, "pf").rdma(pf, "smi").rdma(vf, "vf").rdma(pf + "/mlx5_core.sf.2", "sf");
    tree.link("bus/auxiliary/devices/mlx5_core.sf.2", "../../../" + pf + "/mlx5_core.sf.2");
    RdmaHost host = tree.host();
    PciAddress address = PciAddress.parse("17:00.0");

    assertThat(host.pciFunction(address))
        .hasValue(
            FunctionBuilder.of(address)
                .vendorId(OptionalInt.of(0x15b3))
                .deviceId(OptionalInt.of(0x1021))
                .driver("mlx5_core")
                .numaNode(OptionalInt.of(1))
                .localCpus(List.of(2, 3, 8))
                .hostBridge("pci0000:16")
                .bridges(List.of(PciAddress.parse("16:02.0")))
                .currentLink(new PciLink(8, 8))
                .maximumLink(new PciLink(32, 16))
                .virtualFunctions(List.of(PciAddress.parse("17:00.1"), PciAddress.parse("17:00.2")))
                .build());
    PciFunction virtual = host.device("vf").orElseThrow().pciFunction().orElseThrow();
    assertThat(virtual.physicalFunction()).hasValue(address);
    assertThat(virtual.virtualFunctionIndex()).hasValue(10);
    assertThat(virtual.numaNode()).isEmpty();
    assertThat(virtual.currentLink()).isEmpty();
    assertThat(host.devicesAt(address).stream().map(RdmaDevice::name)).containsExactly("pf", "smi");
    assertThat(host.devicesAt(PciAddress.parse("99:00.0"))).isEmpty();
    RdmaDevice sf = host.devicesAtAuxiliary("mlx5_core.sf.2").get(0);
    assertThat(sf.pciAddress()).hasValue(address);
    assertThat(sf.subFunctionNumber()).hasValue(88);
    assertThat(host.inventory().problems()).isEmpty();
  }

  @Test
  void charDevicesMatchByOwnerNotByNumber() {
    tree.dir(Tree.port("a")).dir(Tree.device("a") + "/ports/2").dir(Tree.device("b"));
    tree.files(
        "class/infiniband_verbs",
        "abi_version=6",
        "uverbs0/ibdev=b",
        "uverbs7/ibdev=a",
        "uverbs7/dev=231:199");
    tree.files(
        "class/infiniband_mad",
        "umad10/ibdev=a",
        "umad10/port=2",
        "umad9/ibdev=a",
        "umad9/port=1",
        "issm9/ibdev=a",
        "issm9/port=1");
    tree.files("class", "infiniband_cm/ucm0/ibdev=a", "misc/rdma_cm/dev=10:58")
        .files("../dev/infiniband", "uverbs7=");
    List<CharDevice> nodes = tree.host().devices().get(0).charDevices();
    assertThat(nodes.stream().map(CharDevice::name))
        .containsExactly("uverbs7", "umad9", "umad10", "issm9", "ucm0", "rdma_cm")
        .inOrder();
    assertThat(nodes.get(0))
        .isEqualTo(
            new CharDevice(
                CharDevice.Kind.UVERBS,
                "uverbs7",
                OptionalInt.empty(),
                OptionalInt.of(231),
                OptionalInt.of(199),
                true,
                false));
    assertThat(nodes.get(2).port()).hasValue(2);
    assertThat(nodes.get(5).isPresent()).isFalse();

    RdmaHost narrowed =
        tree.host().toBuilder().filter(DeviceFilter.onlyPorts(List.of(new PortId("a", 2)))).build();
    assertThat(narrowed.portIds()).containsExactly(new PortId("a", 2));
    assertThat(narrowed.devices().get(0).charDevices().stream().map(CharDevice::name))
        .doesNotContain("umad9");
  }

  @Test
  void partitionKeysInUse() {
    tree.files(PORT + "/pkeys", "0=0xffff", "1=0x0000", "2=0x8000", "3=0x0012", "4=junk");
    PartitionTable table = tree.host().partitionTable(new PortId("a", 1));
    assertThat(table.keys())
        .containsExactly(new PartitionTable.Key(0, 0xffff), new PartitionTable.Key(3, 0x12));
    assertThat(table.problems()).hasSize(1);
    assertThat(
            assertThrows(
                IllegalArgumentException.class,
                () -> tree.host().partitionTable(new PortId("a", 2))))
        .hasMessageThat()
        .isEqualTo("no port a/2: the ports are a/1");
  }
}
