package io.rdmamap.cable;

import com.google.common.collect.ImmutableList;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;

/**
 * A pluggable module, as its own memory describes it. What it does not measure is empty.
 *
 * @param form such as {@code QSFP28} or {@code OSFP}
 * @param standard the layout of its memory: {@code SFF-8472}, {@code SFF-8636} or {@code CMIS}
 * @param vendor the maker; empty text if the module leaves it blank, as for the next two
 * @param partNumber the maker's name for the model
 * @param serialNumber the maker's number for this one
 * @param copper whether it is electrical, and so has no light
 * @param laneBitsPerSecond the nominal rate of one lane, which only SFF-8636 modules give here
 * @param celsius its temperature
 * @param volts its supply
 * @param lanes its optical lanes; none for copper
 * @param celsiusLimits its own limits on its temperature
 * @param voltsLimits its own limits on its supply
 * @param rxLimits its own limits on each lane's received light, in milliwatts
 * @param txLimits its own limits on each lane's sent light, in milliwatts
 * @param biasLimits its own limits on each laser's current, in milliamperes
 * @param notes why values are missing, in sentences
 */
public record Transceiver(
    String form,
    String standard,
    String vendor,
    String partNumber,
    String serialNumber,
    boolean copper,
    OptionalLong laneBitsPerSecond,
    OptionalDouble celsius,
    OptionalDouble volts,
    ImmutableList<Lane> lanes,
    Limits celsiusLimits,
    Limits voltsLimits,
    Limits rxLimits,
    Limits txLimits,
    Limits biasLimits,
    ImmutableList<String> notes) {
  /** -30 dBm. A photodiode in the dark reads up to about this. */
  private static final double DARK_MILLIWATTS = 0.001;

  /**
   * One optical lane.
   *
   * @param lane from 1
   * @param enabled false if the module lacks the lane, its transmitter is switched off, or it shows
   *     neither light nor current
   * @param rxMilliwatts the light that it receives
   * @param txMilliwatts the light that it sends
   * @param biasMilliamps the current through its laser, which rises as the laser ages
   */
  public record Lane(
      int lane,
      boolean enabled,
      OptionalDouble rxMilliwatts,
      OptionalDouble txMilliwatts,
      OptionalDouble biasMilliamps) {}

  /**
   * A module's limits on one quantity. One that the module leaves at zero is empty.
   *
   * @param lowAlarm below this the module is out of its specification
   * @param lowWarning below this it is close to that
   * @param highWarning above this it is close to its high alarm
   * @param highAlarm above this it is out of its specification
   */
  public record Limits(
      OptionalDouble lowAlarm,
      OptionalDouble lowWarning,
      OptionalDouble highWarning,
      OptionalDouble highAlarm) {
    /** Returns the first limit that a falling value meets. */
    public OptionalDouble low() {
      return DoubleStream.concat(lowAlarm.stream(), lowWarning.stream()).max();
    }

    /** Returns the first limit that a rising value meets. */
    public OptionalDouble high() {
      return DoubleStream.concat(highAlarm.stream(), highWarning.stream()).min();
    }

    /** Returns how far a value is inside the nearer limit; negative if it is beyond. */
    public OptionalDouble margin(double value) {
      return DoubleStream.concat(
              low().stream().map(low -> value - low), high().stream().map(high -> high - value))
          .min();
    }

    /**
     * As {@link #margin}, in decibels, for light. Upwards it is to the alarm, since sound modules
     * are known to run above their high warning.
     */
    public OptionalDouble marginDb(double milliwatts) {
      double dbm = dbm(milliwatts);
      return DoubleStream.concat(
              low().stream().map(low -> dbm - dbm(low)),
              highAlarm.stream().map(high -> dbm(high) - dbm))
          .min();
    }

    /** Returns the furthest limit that a value is beyond, as its name and its value. */
    public Optional<Map.Entry<String, Double>> crossedBy(double value) {
      return crossed("low alarm", lowAlarm, limit -> value < limit)
          .or(() -> crossed("high alarm", highAlarm, limit -> value > limit))
          .or(() -> crossed("low warning", lowWarning, limit -> value < limit))
          .or(() -> crossed("high warning", highWarning, limit -> value > limit));
    }

    private static Optional<Map.Entry<String, Double>> crossed(
        String name, OptionalDouble limit, DoublePredicate isBeyond) {
      return limit.stream().filter(isBeyond).mapToObj(at -> Map.entry(name, at)).findAny();
    }
  }

  /** Returns light in dBm. No light is -40, the least that a module can measure. */
  public static double dbm(double milliwatts) {
    return 10 * Math.log10(Math.max(milliwatts, 0.0001));
  }

  /** Returns whether a lane receives no light at all. */
  public boolean isDark(Lane lane) {
    double least = Math.min(DARK_MILLIWATTS, rxLimits.low().orElse(DARK_MILLIWATTS));
    return lane.rxMilliwatts().orElse(Double.NaN) <= least;
  }
}
