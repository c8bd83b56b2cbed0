package io.rdmamap.device;

/**
 * The speed and width of a PCI Express link.
 *
 * @param gigatransfersPerSecond the speed of one lane, such as 16.0 for generation 4
 * @param width the number of lanes
 */
public record PciLink(double gigatransfersPerSecond, int width) {
  /** Returns, for example, {@code 16.0 GT/s x16}. */
  @Override
  public String toString() {
    return gigatransfersPerSecond + " GT/s x" + width;
  }
}
