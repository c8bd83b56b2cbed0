package io.rdmamap.placement;

import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.RdmaDevice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What adapters can do, which a port that is down or slow does not show. */
final class Chips {
  static final long GIGABIT = 1_000_000_000;
  static final int MELLANOX = 0x15b3;

  private static final Pattern MELLANOX_TYPE = Pattern.compile("MT(\\d{4,5})");

  /** The most Gb/s of a port, by PCI vendor and device. */
  private static final Map<Integer, Integer> TOP_RATES =
      Map.ofEntries(
          Map.entry(0x15b3_1003, 56), // ConnectX-3
          Map.entry(0x15b3_1007, 56),
          Map.entry(0x15b3_1011, 56), // Connect-IB
          Map.entry(0x15b3_1013, 100), // ConnectX-4
          Map.entry(0x15b3_1015, 50), // ConnectX-4 Lx
          Map.entry(0x15b3_1016, 50), // Its VF, as a guest has it.
          Map.entry(0x15b3_1017, 100), // ConnectX-5
          Map.entry(0x15b3_1018, 100), // Its VF.
          Map.entry(0x15b3_1019, 100),
          Map.entry(0x15b3_101b, 200), // ConnectX-6
          Map.entry(0x15b3_101c, 200), // Its VF.
          Map.entry(0x15b3_101d, 100), // ConnectX-6 Dx
          Map.entry(0x15b3_101f, 50), // ConnectX-6 Lx
          Map.entry(0x15b3_1021, 400), // ConnectX-7
          Map.entry(0x15b3_1023, 800), // ConnectX-8
          Map.entry(0x15b3_a2d6, 100), // BlueField-2
          Map.entry(0x15b3_a2dc, 400), // BlueField-3
          Map.entry(0x14e4_16d7, 25), // Broadcom BCM57414
          Map.entry(0x14e4_16d8, 10), // BCM57416
          Map.entry(0x14e4_1750, 200), // Thor
          Map.entry(0x14e4_1751, 100),
          Map.entry(0x14e4_1760, 400), // Thor 2
          Map.entry(0x1d0f_efa0, 100), // The least of any EFA.
          Map.entry(0x1d0f_efa1, 100),
          Map.entry(0x1d0f_efa2, 100),
          Map.entry(0x1d0f_efa3, 100),
          Map.entry(0x1dd8_1002, 400), // Pensando, as on Pollara
          Map.entry(0x8086_1592, 100), // E810-C
          Map.entry(0x8086_159b, 25), // E810-XXV
          Map.entry(0x8086_24f0, 100)); // Omni-Path

  private Chips() {}

  /** Returns the vendor and device IDs as one number. mlx5's type spells the latter in decimal. */
  static Optional<Integer> of(RdmaDevice device) {
    return device.pciFunction().flatMap(Chips::of).or(() -> device.hcaType().flatMap(Chips::parse));
  }

  private static Optional<Integer> parse(String hcaType) {
    Matcher type = MELLANOX_TYPE.matcher(hcaType);
    return type.matches()
        ? Optional.of(MELLANOX << 16 | Integer.parseInt(type.group(1)))
        : Optional.empty();
  }

  static Optional<Integer> of(PciFunction pci) {
    return pci.vendorId().isPresent() && pci.deviceId().isPresent()
        ? Optional.of(pci.vendorId().getAsInt() << 16 | pci.deviceId().getAsInt())
        : Optional.empty();
  }

  /**
   * Returns what a port of these like links can do, or 0 if nothing tells. Cheaper boards of a chip
   * have fewer PCIe lanes, or share them among more ports.
   */
  static long capability(List<Link> alike) {
    Link any = alike.get(0);
    long listed = topRate(of(any.device()));
    long cables = alike.stream().map(Link::socket).distinct().count() * any.cables();
    Optional<PciLink> pcie = any.device().pciFunction().flatMap(PciFunction::maximumLink);
    long share = pcie.isPresent() ? pcie.get().bitsPerSecond() / cables : listed;
    return Math.max(Math.min(listed, share), alike.stream().mapToLong(Link::speed).max().orElse(0));
  }

  /** Returns the most bits per second of one port of a chip, or 0 if it is not known. */
  static long topRate(Optional<Integer> chip) {
    return chip.map(TOP_RATES::get).orElse(0) * GIGABIT;
  }
}
