package io.rdmamap.cable;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * What error correction met on one cable during an interval. A count that was reset meanwhile is
 * empty, as is a ratio of a link that did not stay up at a known speed.
 *
 * @param elapsed the length of the interval
 * @param stayedUp whether the link was up throughout. Errors are normal while a link trains.
 * @param rise what each count rose by
 * @param rawRatio repaired bits over all bits. Where only blocks are counted, each stands for one
 *     bit, so the true ratio may be higher.
 * @param effectiveRatio symbols left wrong over all bits. Where only blocks are counted, each
 *     stands for one symbol, so the true ratio may be higher.
 * @param rawRatioByLane the raw ratio of each of {@code rise}'s lanes that is in use, by number
 */
public record BitErrors(
    Duration elapsed,
    boolean stayedUp,
    Fec rise,
    OptionalDouble rawRatio,
    OptionalDouble effectiveRatio,
    ImmutableMap<Integer, Double> rawRatioByLane) {
  private static final long GIGABIT = 1_000_000_000;

  /** Above this raw ratio a link is at risk, though it may still deliver every packet. */
  public static final double RAW_LIMIT = 1e-5;

  static BitErrors between(Cable earlier, Cable later, Duration elapsed) {
    Fec now = later.fec().orElseThrow();
    Fec rise = rise(earlier.fec().orElseThrow(), now);
    boolean stayedUp =
        earlier.state() == Cable.State.UP
            && later.state() == Cable.State.UP
            && rise(earlier.carrierChanges(), later.carrierChanges()).orElse(0) == 0
            && rise(earlier.linkLosses(), later.linkLosses()).orElse(0) == 0;
    // An idle link carries bits too, so the traffic says nothing of how many there were.
    double bits =
        rise.receivedBits().orElse(0) > 0
            ? rise.receivedBits().getAsLong()
            : lineRate(later.bitsPerSecond().orElse(0)) * elapsed.toNanos() / 1e9;
    double judged = stayedUp ? bits : 0;
    var byLane = ImmutableMap.<Integer, Double>builder();
    int width = Math.max(width(now), later.leastLanes().orElse(0));
    // Without FEC nothing is repaired, so the errors that are left are all that there were.
    boolean off = now.mode().equals(Optional.of("Off"));
    OptionalDouble effective =
        ratio(rise.symbolErrors(), off ? OptionalLong.empty() : rise.uncorrectableBlocks(), judged);
    for (Fec.Lane lane : Iterables.limit(rise.lanes(), off ? 0 : width)) {
      ratio(lane.correctedBits(), lane.correctedBlocks(), judged / width)
          .ifPresent(ratio -> byLane.put(lane.lane(), ratio));
    }
    return new BitErrors(
        elapsed,
        stayedUp,
        rise,
        off ? effective : ratio(rise.correctedBits(), rise.correctedBlocks(), judged),
        effective,
        byLane.build());
  }

  /** Returns the lane with the highest raw ratio, if any lane had an error. */
  public Optional<Integer> worstLane() {
    return rawRatioByLane.entrySet().stream()
        .filter(lane -> lane.getValue() > 0)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  /** Returns the highest raw ratio, of the whole link or of one lane. */
  public OptionalDouble worstRawRatio() {
    return DoubleStream.concat(
            rawRatio.stream(), rawRatioByLane.values().stream().mapToDouble(ratio -> ratio))
        .max();
  }

  /** RS(544,514) adds 1/16, and the older codes 1/32. At 100G either may be in use. */
  private static double lineRate(long nominal) {
    return nominal * (nominal == 50 * GIGABIT || nominal > 100 * GIGABIT ? 1.0625 : 1.03125);
  }

  /**
   * mlx5 lists four lanes however wide the link is, so trailing ones that never erred may be idle.
   */
  private static int width(Fec fec) {
    int width = fec.lanes().size();
    while (width % 2 == 0
        && width > 0
        && fec.lanes().subList(width / 2, width).stream().allMatch(BitErrors::neverErred)
        && !fec.lanes().stream().allMatch(BitErrors::neverErred)) {
      width /= 2;
    }
    return width;
  }

  private static boolean neverErred(Fec.Lane lane) {
    return lane.correctedBits().orElse(0) == 0 && lane.correctedBlocks().orElse(0) == 0;
  }

  private static OptionalDouble ratio(OptionalLong errors, OptionalLong blocks, double bits) {
    // A block holds at least one error, whatever a finer count that has stalled may say.
    return bits > 0 && (errors.isPresent() || blocks.isPresent())
        ? OptionalDouble.of(Math.max(errors.orElse(0), blocks.orElse(0)) / bits)
        : OptionalDouble.empty();
  }

  private static Fec rise(Fec before, Fec now) {
    return new Fec(
        now.mode(),
        rise(before.correctedBits(), now.correctedBits()),
        rise(before.correctedBlocks(), now.correctedBlocks()),
        rise(before.uncorrectableBlocks(), now.uncorrectableBlocks()),
        rise(before.symbolErrors(), now.symbolErrors()),
        rise(before.receivedBits(), now.receivedBits()),
        IntStream.range(0, Math.min(before.lanes().size(), now.lanes().size()))
            .mapToObj(i -> rise(before.lanes().get(i), now.lanes().get(i)))
            .collect(toImmutableList()));
  }

  private static Fec.Lane rise(Fec.Lane before, Fec.Lane now) {
    return new Fec.Lane(
        now.lane(),
        rise(before.correctedBits(), now.correctedBits()),
        rise(before.correctedBlocks(), now.correctedBlocks()),
        rise(before.uncorrectableBlocks(), now.uncorrectableBlocks()));
  }

  private static OptionalLong rise(OptionalLong before, OptionalLong now) {
    if (before.isEmpty() || now.isEmpty()) {
      return OptionalLong.empty();
    }
    long rise = now.getAsLong() - before.getAsLong();
    return rise >= 0 && Long.compareUnsigned(now.getAsLong(), before.getAsLong()) >= 0
        ? OptionalLong.of(rise)
        : OptionalLong.empty();
  }
}
