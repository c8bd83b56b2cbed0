package io.rdmamap.settings;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PciLink;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One PCIe link on the way to the root complex, with the functions at its two ends. */
@AutoValue
public abstract class PciHop {
  PciHop() {}

  /** Returns the link between two functions; {@code upper} is null if it is not known. */
  static PciHop of(PciFunction lower, @Nullable PciFunction upper) {
    return new AutoValue_PciHop(lower, Optional.ofNullable(upper));
  }

  /** The end that is further from the root: a card, or a switch's upstream port. */
  public abstract PciFunction lower();

  /** The root port or the switch's downstream port. Many virtual machines show none. */
  public abstract Optional<PciFunction> upper();

  /** Returns what the link has trained at. */
  public final Optional<PciLink> current() {
    return lower().currentLink();
  }

  /** Returns the best that both ends can do; empty unless both say. */
  public final Optional<PciLink> best() {
    Optional<PciLink> slot = upper().flatMap(PciFunction::maximumLink);
    return lower().maximumLink().flatMap(card -> slot.map(other -> least(card, other)));
  }

  private static PciLink least(PciLink a, PciLink b) {
    return new PciLink(
        Math.min(a.gigatransfersPerSecond(), b.gigatransfersPerSecond()),
        Math.min(a.width(), b.width()));
  }
}
