package io.rdmamap.testkit;

/** A model of PCI function: its IDs, its driver (empty for none), and its best link. */
record PciModel(int vendor, int device, int deviceClass, String driver, int generation, int lanes) {
  static final int ETHERNET = 0x020000;
  static final int INFINIBAND = 0x020700;
  private static final int BRIDGE = 0x060400;

  static final PciModel ROOT_PORT = new PciModel(0x8086, 0x352a, BRIDGE, "pcieport", 5, 16);
  static final PciModel SWITCH_PORT = new PciModel(0x1000, 0xc030, BRIDGE, "pcieport", 5, 16);
  static final PciModel GPU = new PciModel(0x10de, 0x2330, 0x030200, "nvidia", 5, 16);

  /** An Ethernet adapter with no RDMA of its own. */
  static PciModel ethernet(String driver) {
    return switch (driver) {
      case "mlx5_core" -> new PciModel(0x15b3, 0x101d, ETHERNET, driver, 4, 16);
      case "mlx4_core", "mlx4_en" -> new PciModel(0x15b3, 0x1007, ETHERNET, "mlx4_core", 3, 8);
      case "bnxt_en" -> new PciModel(0x14e4, 0x1751, ETHERNET, driver, 4, 16);
      case "ionic" -> new PciModel(0x1dd8, 0x1002, ETHERNET, driver, 5, 16);
      case "mana" -> new PciModel(0x1414, 0x00ba, ETHERNET, driver, 4, 16);
      case "ice" -> new PciModel(0x8086, 0x1592, ETHERNET, driver, 4, 16);
      case "i40e" -> new PciModel(0x8086, 0x37d2, ETHERNET, driver, 3, 8);
      case "ixgbe" -> new PciModel(0x8086, 0x10fb, ETHERNET, driver, 2, 8);
      case "e1000e" -> new PciModel(0x8086, 0x10d3, ETHERNET, driver, 1, 1);
      default -> new PciModel(0x1b36, 0xffff, ETHERNET, driver, 3, 8);
    };
  }

  PciModel withDevice(int id) {
    return new PciModel(vendor, id, deviceClass, driver, generation, lanes);
  }
}
