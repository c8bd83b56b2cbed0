package io.rdmamap.device;

/**
 * The speed and width of a PCI Express link.
 *
 * @param gigatransfersPerSecond the speed of one lane, such as 16.0 for generation 4
 * @param width the number of lanes
 */
public record PciLink(double gigatransfersPerSecond, int width) {
  /** Returns what it carries each way, in whole Gb/s, before the cost of packet headers. */
  public long bitsPerSecond() {
    // Generations 1 and 2 send ten bits for eight, and later ones about 130 for 128.
    double payload = gigatransfersPerSecond < 8 ? 0.8 : 128.0 / 130;
    return ((long) (gigatransfersPerSecond * width * payload)) * 1_000_000_000;
  }

  /** Returns, for example, {@code 16.0 GT/s x16}. */
  @Override
  public String toString() {
    return gigatransfersPerSecond + " GT/s x" + width;
  }
}
