package io.rdmamap.settings;

import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import java.util.Optional;

/**
 * One PCIe link on the way to the root complex, with the functions at its two ends.
 *
 * @param lower the end that is further from the root: a card, or a switch's upstream port
 * @param upper the root port or the switch's downstream port. Many virtual machines show none.
 */
public record PciHop(PciFunction lower, Optional<PciFunction> upper) {
  /** Returns what the link has trained at. */
  public Optional<PciLink> current() {
    return lower().currentLink();
  }

  /** Returns the best that both ends can do; empty unless both say. */
  public Optional<PciLink> best() {
    Optional<PciLink> slot = upper().flatMap(PciFunction::maximumLink);
    return lower().maximumLink().flatMap(card -> slot.map(other -> least(card, other)));
  }

  private static PciLink least(PciLink a, PciLink b) {
    return new PciLink(
        Math.min(a.gigatransfersPerSecond(), b.gigatransfersPerSecond()),
        Math.min(a.width(), b.width()));
  }
}
