package io.rdmamap.cable;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * One link of a port, and the adapter behind it. A bond has one for each member.
 *
 * @param portId the port
 * @param netdev the Ethernet netdev; empty on InfiniBand
 * @param state whether there is a link
 * @param downReason why there is none, as the driver gives it, such as {@code no cable}
 * @param bitsPerSecond the nominal speed, while there is a link
 * @param carrierChanges how often the kernel saw the link come or go
 * @param linkLosses how often the adapter lost the link, however briefly
 * @param fec the error correction and its counts
 * @param module the transceiver, or the plug of a copper cable
 * @param temperatures the adapter's sensors. On mlx5 they include the module's, also on InfiniBand.
 * @param pcieErrors of the adapter's function, and then of each bridge above it
 * @param reporters devlink's health reporters of the adapter
 * @param absent why a part is missing, by the name of its component: {@code downReason}, {@code
 *     fec}, {@code module}, {@code temperatures}, {@code pcieErrors} or {@code reporters}
 */
public record Cable(
    PortId portId,
    Optional<String> netdev,
    State state,
    Optional<String> downReason,
    OptionalLong bitsPerSecond,
    OptionalLong carrierChanges,
    OptionalLong linkLosses,
    Optional<Fec> fec,
    Optional<Transceiver> module,
    ImmutableList<Sensor> temperatures,
    ImmutableList<PcieErrors> pcieErrors,
    ImmutableList<Reporter> reporters,
    ImmutableMap<String, String> absent) {
  /** More light than this, which is -20 dBm, comes from a laser and is no noise. */
  private static final double SIGNAL_MILLIWATTS = 0.01;

  /** Whether a cable has a link. */
  public enum State {
    UP,
    DOWN,
    /** The netdev or port is switched off, and perhaps its laser too. */
    DISABLED,
    UNKNOWN
  }

  /**
   * A temperature from hwmon.
   *
   * @param name the driver's label, such as {@code asic} or {@code Module0}, or else {@code temp1}
   * @param celsius the temperature
   * @param limitCelsius the lowest of the driver's maximum, critical and emergency temperatures
   */
  public record Sensor(String name, double celsius, OptionalDouble limitCelsius) {
    /** Returns whether the label says that this is the transceiver's. */
    public boolean isOfModule() {
      return Ascii.toLowerCase(name).startsWith("module");
    }
  }

  /**
   * The errors that one PCI function has reported since boot. Each total counts reports, and one
   * report may name several errors.
   *
   * @param address the function or bridge
   * @param correctable errors that the link repaired, usually by sending again
   * @param nonFatal errors that lost a transaction
   * @param fatal errors after which the link had to be reset
   * @param byName the counts above zero by the kernel's names, such as {@code BadTLP}
   */
  public record PcieErrors(
      PciAddress address,
      OptionalLong correctable,
      OptionalLong nonFatal,
      OptionalLong fatal,
      ImmutableMap<String, Long> byName) {}

  /**
   * One of devlink's health reporters.
   *
   * @param handle its device or port as {@code devlink} spells it, such as {@code pci/0000:17:00.0}
   * @param name such as {@code fw}, {@code fw_fatal} or {@code tx}
   * @param healthy false from an error until its recovery
   * @param errors the errors since the driver was loaded
   * @param recoveries how many of them the driver recovered from
   */
  public record Reporter(
      String handle, String name, boolean healthy, long errors, long recoveries) {}

  /**
   * Returns the module's lanes that carry this link. A link that is slower than its module, as 50G
   * in a QSFP28, leaves lanes over whose lasers may still be on.
   */
  public ImmutableList<Transceiver.Lane> usedLanes() {
    int needed = leastLanes().orElse(Integer.MAX_VALUE);
    return module.stream()
        .flatMap(each -> each.lanes().stream())
        .filter(Transceiver.Lane::enabled)
        .filter(lane -> lane.lane() <= needed || lane.rxMilliwatts().orElse(0) > SIGNAL_MILLIWATTS)
        .collect(toImmutableList());
  }

  /** Returns how many lanes the speed takes at least, where that is known. 40G always has four. */
  OptionalInt leastLanes() {
    long speed = bitsPerSecond.orElse(0);
    long laneRate = module.map(each -> each.laneBitsPerSecond().orElse(0)).orElse(0L);
    if (speed == 40_000_000_000L) {
      return OptionalInt.of(4);
    }
    return speed > 0 && laneRate > 0
        ? OptionalInt.of((int) Math.ceil((double) speed / laneRate))
        : OptionalInt.empty();
  }
}
