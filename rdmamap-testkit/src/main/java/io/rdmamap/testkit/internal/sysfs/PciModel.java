package io.rdmamap.testkit.internal.sysfs;

import java.util.List;

/** A model of PCI function: its IDs, its driver, and its best link. */
public record PciModel(
    int vendor, int device, int deviceClass, String driver, int generation, int lanes) {
  private static final Table MODELS = new Table("pci");

  public static final PciModel ROOT_PORT = of("root-port");
  public static final PciModel SWITCH_PORT = of("switch-port");
  public static final PciModel GPU = of("gpu");

  /** Returns a model of the table, or else a plain Ethernet adapter whose driver has this name. */
  public static PciModel of(String name) {
    List<String> row = MODELS.words(name);
    if (row.isEmpty()) {
      return new PciModel(0x1b36, 0xffff, 0x020000, name, 3, 8);
    }
    return new PciModel(
        Integer.parseInt(row.get(0), 16),
        Integer.parseInt(row.get(1), 16),
        Integer.parseInt(row.get(2), 16),
        row.get(3),
        Integer.parseInt(row.get(4)),
        Integer.parseInt(row.get(5)));
  }

  public PciModel withDevice(int id) {
    return new PciModel(vendor, id, deviceClass, driver, generation, lanes);
  }
}
