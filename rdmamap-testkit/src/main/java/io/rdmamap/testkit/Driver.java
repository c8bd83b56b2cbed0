package io.rdmamap.testkit;

import static io.rdmamap.testkit.CounterNames.NONE;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a driver puts in sysfs: one row for each {@link DeviceProfile}. */
final class Driver {
  enum Transport {
    INFINIBAND("1: CA", "InfiniBand"),
    ROCE("1: CA", "Ethernet"),
    IWARP("4: RNIC", "Ethernet"),
    EFA("7: unspecified", "Unknown");

    final String nodeType;
    final String linkLayer;

    Transport(String nodeType, String linkLayer) {
      this.nodeType = nodeType;
      this.linkLayer = linkLayer;
    }

    boolean isEthernet() {
      return this == ROCE || this == IWARP;
    }

    /** Whether its ports have umad nodes and CM statistics. */
    boolean hasManagementDatagrams() {
      return this == INFINIBAND || this == ROCE;
    }
  }

  /** What a driver makes its GUIDs from. */
  enum Guids {
    /** The firmware's, with one system image for all the functions of a card. */
    CARD,
    /** The firmware's, with the first card's as the system image of every card. */
    HOST,
    /** The MAC address of each function's own netdev. */
    MAC
  }

  static final String V1 = "IB/RoCE v1";
  static final String V2 = "RoCE v2";
  static final String MULTIPLANE_CAPABILITIES = "0xa751ec48";
  static final String PLANE_CAPABILITIES = "0xa750e848";
  private static final int MELLANOX = 0x15b3;

  final Transport transport;
  String rate;

  /** Null for a software device. */
  final @Nullable PciModel pci;

  final Map<String, String> attributes = new LinkedHashMap<>();
  int ports = 1;
  int gidSlots = 1;
  int pkeySlots = 1;
  int capabilities;
  int verbsAbi = 1;
  int ethernetLid;
  int lidMaskCount;
  boolean legacy;
  Guids guids = Guids.CARD;
  ImmutableList<String> gidTypes = ImmutableList.of(V1);
  ImmutableSet<String> counters = NONE;
  ImmutableSet<String> portHwCounters = NONE;
  ImmutableSet<String> deviceHwCounters = NONE;

  private Driver(Transport transport, String rate, @Nullable PciModel pci) {
    this.transport = transport;
    this.rate = rate;
    this.pci = pci;
  }

  /** A virtual function or sub-function has no row: it is like its parent. */
  static Driver of(DeviceProfile profile) {
    return switch (profile) {
      case MLX5 -> mlx5();
      case CONNECTX8 -> connectX8();
      case MLX5_ROCE, MLX5_BOND, MLX5_VF, MLX5_SF -> mlx5Roce();
      case MLX4 -> mlx4(Transport.INFINIBAND, "56 Gb/sec (4X FDR)", 0x1003, 0x028000);
      case MLX4_ROCE -> mlx4(Transport.ROCE, "40 Gb/sec (4X QDR)", 0x1007, PciModel.ETHERNET);
      case RXE -> rxe(false);
      case RXE_LEGACY -> rxe(true);
      case SIW -> siw();
      case IRDMA -> irdma(Transport.IWARP, "10 Gb/sec (1X FDR10)", "i40e");
      case IRDMA_ROCE -> irdma(Transport.ROCE, "100 Gb/sec (4X EDR)", "ice");
      case BNXT_RE -> bnxt();
      case EFA -> efa();
      case HFI1 -> hfi1();
      case IONIC -> ionic();
      case MANA -> mana();
    };
  }

  /** Returns the row of a profile, as the device's settings change it. */
  static Driver of(DeviceSpec spec) {
    Driver d = of(spec.profile);
    if (spec.switchdev) {
      d.capabilities = 0;
      d.gidSlots = 0;
      d.deviceHwCounters = d.portHwCounters;
      d.portHwCounters = NONE;
    } else if (spec.internal) {
      d.rate = "100 Gb/sec (2X HDR)";
      d.with("board_id", "MT_0000001121");
    }
    return d;
  }

  /** Returns the row of a ConnectX-8's device for subnet management. */
  static Driver planes() {
    Driver d = connectX8();
    d.ports = 4;
    d.rate = "200 Gb/sec (1X XDR)";
    d.capabilities = Long.decode(PLANE_CAPABILITIES).intValue();
    d.portHwCounters = NONE;
    return d;
  }

  private Driver with(String file, String value) {
    attributes.put(file, value);
    return this;
  }

  private static Driver mlx5() {
    return mlx5InfiniBand(0x1021, "400 Gb/sec (4X NDR)")
        .mlx5Files("28.39.1002", "MT4129", "MT_0000000838");
  }

  private static Driver connectX8() {
    Driver d = mlx5InfiniBand(0x1023, "800 Gb/sec (4X XDR)");
    d.capabilities = Long.decode(MULTIPLANE_CAPABILITIES).intValue();
    return d.mlx5Files("40.44.1036", "MT4131", "NVD0000000072");
  }

  private static Driver mlx5InfiniBand(int device, String rate) {
    var pci = new PciModel(MELLANOX, device, PciModel.INFINIBAND, "mlx5_core", 5, 16);
    var d = new Driver(Transport.INFINIBAND, rate, pci);
    d.gidSlots = 8;
    d.pkeySlots = 128;
    d.capabilities = 0xa751e848;
    d.portHwCounters = CounterNames.MLX5;
    return d;
  }

  private static Driver mlx5Roce() {
    var d = new Driver(Transport.ROCE, "100 Gb/sec (4X EDR)", PciModel.ethernet("mlx5_core"));
    d.gidSlots = 255;
    d.gidTypes = ImmutableList.of(V1, V2);
    d.capabilities = 0x04010000;
    d.portHwCounters = CounterNames.MLX5_ROCE;
    return d.mlx5Files("22.39.1002", "MT4125", "MT_0000000359");
  }

  private Driver mlx5Files(String firmware, String type, String board) {
    counters = CounterNames.EXTENDED;
    return with("fw_ver", firmware)
        .with("hca_type", type)
        .with("board_id", board)
        .with("hw_rev", "0")
        .with("fw_pages", "16384")
        .with("reg_pages", "0");
  }

  private static Driver mlx4(Transport transport, String rate, int device, int pciClass) {
    var d =
        new Driver(transport, rate, new PciModel(MELLANOX, device, pciClass, "mlx4_core", 3, 8));
    boolean roce = transport == Transport.ROCE;
    d.ports = 2;
    d.gidSlots = 128;
    d.pkeySlots = roce ? 1 : 128;
    d.gidTypes = roce ? ImmutableList.of(V1, V2) : d.gidTypes;
    d.capabilities = roce ? 0x04010000 : 0x02514868;
    d.verbsAbi = 4;
    d.counters = CounterNames.EXTENDED;
    d.portHwCounters = CounterNames.MLX4_PORT;
    d.deviceHwCounters = CounterNames.MLX4_DEVICE;
    return d.with("fw_ver", "2.42.5000")
        .with("hca_type", "MT" + device)
        .with("board_id", "MT_1090120019")
        .with("hw_rev", "0");
  }

  private static Driver rxe(boolean legacy) {
    var d = new Driver(Transport.ROCE, "10 Gb/sec (1X FDR10)", null);
    d.gidSlots = 1024;
    d.gidTypes = ImmutableList.of(V2);
    d.capabilities = 0x00010000;
    d.verbsAbi = 2;
    d.legacy = legacy;
    d.counters = legacy ? CounterNames.BASIC : NONE;
    d.portHwCounters = CounterNames.RXE;
    return d.with("fw_ver", "").with("node_desc", "rxe");
  }

  private static Driver siw() {
    var d = new Driver(Transport.IWARP, "10 Gb/sec (1X FDR10)", null);
    d.pkeySlots = 0;
    d.capabilities = 0x00090000;
    return d.with("fw_ver", "").with("node_desc", "Software iWARP stack");
  }

  private static Driver irdma(Transport transport, String rate, String nicDriver) {
    var d = new Driver(transport, rate, PciModel.ethernet(nicDriver));
    boolean roce = transport == Transport.ROCE;
    d.gidSlots = roce ? 32 : 1;
    d.pkeySlots = roce ? 1 : 0;
    d.gidTypes = ImmutableList.of(roce ? V2 : V1);
    d.capabilities = 0x00050000;
    d.verbsAbi = 5;
    d.ethernetLid = 1;
    d.guids = Guids.MAC;
    d.portHwCounters = roce ? CounterNames.IRDMA_GEN2 : CounterNames.IRDMA;
    return d.with("fw_ver", roce ? "1.71" : "0.2").with("node_desc", "");
  }

  private static Driver bnxt() {
    var d = new Driver(Transport.ROCE, "25 Gb/sec (1X EDR)", PciModel.ethernet("bnxt_en"));
    String description = "Broadcom NetXtreme-C/E RoCE Driver HCA";
    d.gidSlots = 256;
    d.gidTypes = ImmutableList.of(V1, V2);
    d.capabilities = 0x041d0000;
    d.guids = Guids.MAC;
    d.portHwCounters = CounterNames.BNXT_RE;
    return d.with("fw_ver", "226.0.145.0")
        .with("node_desc", description)
        .with("hca_type", description)
        .with("hw_rev", "0x14e4");
  }

  private static Driver ionic() {
    var d = roceV2("400 Gb/sec (4X NDR)", "ionic", 256);
    d.portHwCounters = CounterNames.IONIC;
    return d.with("fw_ver", "1.117.1-a-42").with("hca_type", "AMD Pensando RoCE HCA");
  }

  private static Driver mana() {
    var d = roceV2("100 Gb/sec (4X EDR)", "mana", 16);
    d.portHwCounters = CounterNames.MANA_PORT;
    d.deviceHwCounters = CounterNames.MANA_DEVICE;
    return d.with("fw_ver", "").with("node_desc", "");
  }

  private static Driver roceV2(String rate, String nicDriver, int gidSlots) {
    var d = new Driver(Transport.ROCE, rate, PciModel.ethernet(nicDriver));
    d.gidSlots = gidSlots;
    d.gidTypes = ImmutableList.of(V2);
    d.capabilities = 0x04010000;
    d.guids = Guids.MAC;
    return d;
  }

  private static Driver efa() {
    var pci = new PciModel(0x1d0f, 0xefa1, PciModel.ETHERNET, "efa", 4, 16);
    var d = new Driver(Transport.EFA, "100 Gb/sec (4X EDR)", pci);
    d.lidMaskCount = 1;
    d.portHwCounters = CounterNames.EFA_PORT;
    d.deviceHwCounters = CounterNames.EFA_DEVICE;
    return d.with("fw_ver", "").with("node_desc", "");
  }

  private static Driver hfi1() {
    var pci = new PciModel(0x8086, 0x24f0, 0x020800, "hfi1", 3, 16);
    var d = new Driver(Transport.INFINIBAND, "100 Gb/sec (4X EDR)", pci);
    d.gidSlots = 5;
    d.pkeySlots = 16;
    d.capabilities = 0x00410020;
    d.verbsAbi = 2;
    d.counters = CounterNames.EXTENDED;
    d.guids = Guids.HOST;
    d.portHwCounters = CounterNames.HFI1_PORT;
    d.deviceHwCounters = CounterNames.HFI1_DEVICE;
    return d.with("fw_ver", "1.27.0")
        .with("hw_rev", "11")
        .with("board_id", "Intel Omni-Path HFI Adapter 100 Series")
        .with("boardversion", "ChipABI 3.0, ChipRev 7.17, SW Compat 3")
        .with("serial", "0x00000001")
        .with("nctxts", "152")
        .with("nfreectxts", "152")
        .with("tempsense", "45.00 0.00 105.00 115.00 0 0 0");
  }
}
