package io.rdmamap.placement;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.text.Tables;
import java.util.HexFormat;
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
      Tables.rows(Chips.class.getResourceAsStream("chips.txt")).stream()
          .map(row -> row.replace(":", "").split(" +", 3))
          .collect(
              toImmutableMap(
                  row -> HexFormat.fromHexDigits(row[0]), row -> Integer.valueOf(row[1])));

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
