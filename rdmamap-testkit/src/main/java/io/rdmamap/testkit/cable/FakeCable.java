package io.rdmamap.testkit.cable;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import io.rdmamap.cable.Fec;
import io.rdmamap.device.Problem;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.cable.CableSource;
import io.rdmamap.internal.cable.ModuleMemory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The cable of one simulated netdev. Its counts and its light follow the host's clock. Lanes are
 * numbered from 1 to 4. Thread-safe.
 */
public final class FakeCable {
  /** The raw ratio of a sound PAM4 link. */
  private static final double USUAL_RATIO = 5e-10;

  private final Object lock;
  private final int number;
  private final long gigabits;
  private final double[] ratios = new double[Optic.LANES];
  private final double[] repaired = new double[Optic.LANES];
  private final double[] lossDb = new double[Optic.LANES];
  private final double[] fadeDbPerHour = new double[Optic.LANES];
  private long uncorrectable;
  private double celsius;
  private Optional<String> downReason = Optional.empty();
  private Supplier<byte[]> memory;

  FakeCable(Object lock, int number, long gigabits, Duration uptime) {
    this.lock = lock;
    this.number = number;
    this.gigabits = gigabits;
    this.celsius = 48 + number % 5;
    this.memory = this::optic;
    Arrays.setAll(ratios, lane -> USUAL_RATIO * (0.4 + 0.4 * ((lane + number) % Optic.LANES)));
    advance(uptime);
  }

  /**
   * Takes this many decibels from the light that a lane receives, at once. 10 is an alarm's worth.
   */
  public FakeCable dim(int lane, double decibels) {
    checkArgument(decibels >= 0, "a loss is not negative: %s", decibels);
    return change(() -> lossDb[indexOf(lane)] += decibels);
  }

  /** Lets the light that a lane receives fall steadily, as the clock advances. */
  public FakeCable fade(int lane, double decibelsPerHour) {
    checkArgument(decibelsPerHour >= 0, "a loss is not negative: %s", decibelsPerHour);
    return change(() -> fadeDbPerHour[indexOf(lane)] = decibelsPerHour);
  }

  /** Sets the share of a lane's bits that FEC repairs from now on, such as {@code 1e-4}. */
  public FakeCable noise(int lane, double rawRatio) {
    checkArgument(rawRatio >= 0 && rawRatio <= 1, "a ratio is from 0 to 1, not %s", rawRatio);
    return change(() -> ratios[indexOf(lane)] = rawRatio);
  }

  /** Adds blocks that FEC could not repair. */
  public FakeCable loseBlocks(long count) {
    checkArgument(count >= 0, "a count is not negative: %s", count);
    return change(() -> uncorrectable += count);
  }

  /** Sets the module's temperature. It warns above 70 and raises an alarm above 75. */
  public FakeCable celsius(double degrees) {
    checkArgument(Math.abs(degrees) < 128, "a module cannot report %s degrees", degrees);
    return change(() -> celsius = degrees);
  }

  /** Sets the reason that the driver gives whenever the netdev has no carrier. */
  public FakeCable downReason(String reason) {
    return change(() -> downReason = Optional.of(reason));
  }

  /**
   * Plugs in another module, given as the bytes of {@code ethtool -m raw on}. It stays as it is.
   */
  public FakeCable module(byte[] raw) {
    byte[] copy = raw.clone();
    return change(() -> memory = () -> copy);
  }

  /**
   * Makes the module unreadable: {@code DENIED} for want of privilege, {@code FAILED} if absent.
   */
  public FakeCable failModule(Problem.Kind kind) {
    return change(
        () ->
            memory =
                () -> {
                  throw new RdmaException(kind, "a simulated failure", null);
                });
  }

  private FakeCable change(Runnable change) {
    synchronized (lock) {
      change.run();
      return this;
    }
  }

  private static int indexOf(int lane) {
    checkArgument(lane >= 1 && lane <= Optic.LANES, "a lane is 1 to 4, not %s", lane);
    return lane - 1;
  }

  void advance(Duration step) {
    double seconds = step.toNanos() / 1e9;
    double laneBits =
        gigabits * 1e9 * (gigabits > 100 || gigabits == 50 ? 1.0625 : 1.03125) / Optic.LANES;
    for (int lane = 0; lane < Optic.LANES; lane++) {
      repaired[lane] += ratios[lane] * laneBits * seconds;
      lossDb[lane] += fadeDbPerHour[lane] * seconds / 3600;
    }
  }

  CableSource.Link link() {
    return new CableSource.Link(Optional.empty(), downReason, OptionalLong.empty());
  }

  Fec fec() {
    OptionalLong none = OptionalLong.empty();
    OptionalLong total =
        OptionalLong.of(Arrays.stream(repaired).mapToLong(bits -> (long) bits).sum());
    ImmutableList<Fec.Lane> lanes =
        IntStream.range(0, Optic.LANES)
            .mapToObj(i -> new Fec.Lane(i + 1, OptionalLong.of((long) repaired[i]), none, none))
            .collect(toImmutableList());
    return new Fec(
        Optional.of("RS"), total, total, OptionalLong.of(uncorrectable), none, none, lanes);
  }

  ModuleMemory read() {
    byte[] flat = memory.get();
    return ModuleMemory.fetch(
        (address, page, offset, length) -> {
          int at = (address == 0x51 ? 256 : page * 128) + offset;
          if (at + length > flat.length) {
            throw new RdmaException("the module has no such page");
          }
          return Arrays.copyOfRange(flat, at, at + length);
        });
  }

  private byte[] optic() {
    return Optic.memory(number, gigabits, celsius, lossDb);
  }
}
