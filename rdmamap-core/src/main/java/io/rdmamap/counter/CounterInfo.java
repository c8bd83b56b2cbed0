package io.rdmamap.counter;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.auto.value.AutoBuilder;
import com.google.common.collect.ImmutableList;
import java.util.Collection;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What a counter means.
 *
 * @param group the folder that the counter is in
 * @param name the file's name
 * @param description one sentence on what is counted. Empty for a name that the catalogue does not
 *     know.
 * @param kind how the value behaves over time
 * @param unit the unit of the raw value
 * @param category what a rise tells an operator
 * @param symptom what is wrong when it rises, if anything. Health rules watch this, not the name.
 * @param bits the width in the hardware, in bits, where it is known
 * @param canWrap whether the counter is known to start again from 0 when it is full, instead of
 *     stopping
 * @param countsWholeLink whether it counts the physical link, so that a PF and its VFs all show the
 *     same events
 * @param ceiling the value, unsigned, at which the counter is full. Set even where the width is in
 *     doubt.
 */
public record CounterInfo(
    CounterGroup group,
    String name,
    Optional<String> description,
    Kind kind,
    Unit unit,
    Category category,
    Optional<Symptom> symptom,
    OptionalInt bits,
    boolean canWrap,
    boolean countsWholeLink,
    long ceiling) {
  /** Checks the width, without which a wrap cannot be allowed for. */
  public CounterInfo {
    int width = bits.orElse(canWrap ? 0 : Long.SIZE);
    checkArgument(width >= 1 && width <= Long.SIZE, "bits must be from 1 to 64");
  }

  /**
   * Describes one counter with no context. Of a name that several drivers use, it tells only what
   * they agree on: the width, for one, may be missing.
   */
  public static CounterInfo describe(CounterGroup group, String name) {
    return CounterCatalog.describe(group, name);
  }

  /**
   * Describes all the counters of one folder, in the order given. Unknown names pass through. One
   * that only other drivers are known to have gets their symptom and nothing else, so that it is
   * still watched.
   *
   * @param driver as {@code RdmaDevice.driver()} gives it, or null to judge by the names alone
   */
  public static ImmutableList<CounterInfo> describe(
      CounterGroup group, Collection<String> names, @Nullable String driver) {
    return CounterCatalog.describe(group, names, driver);
  }

  /** How a value behaves over time. Later releases may add kinds. */
  public enum Kind {
    /** Only grows, until it is reset. Unknown names are taken to be of this kind. */
    COUNTER,
    /** A current level, which has no rate. */
    GAUGE,
    /** A configured value such as {@code lifespan}, which has no rate. */
    SETTING
  }

  /** What one step of a raw value stands for. Later releases may add units. */
  public enum Unit {
    BYTES(1),
    /** Four bytes, whatever the width of the link. */
    WORDS(4),
    /** Eight bytes, on Omni-Path. */
    FLITS(8),
    PACKETS(0),
    /** Requests, errors, messages and other things that happen. */
    EVENTS(0),
    /** Queue pairs and other things that exist. */
    OBJECTS(0),
    /** Hardware clock ticks, whose length sysfs does not give. */
    TICKS(0),
    MILLISECONDS(0),
    UNKNOWN(0),
    /** A register or level in the device's own encoding, which its driver passes on as it is. */
    RAW(0);

    private final int bytes;

    Unit(int bytes) {
      this.bytes = bytes;
    }

    /** Returns the number of bytes in one step, if this is an amount of data. */
    public OptionalInt bytes() {
      return bytes == 0 ? OptionalInt.empty() : OptionalInt.of(bytes);
    }
  }

  /** What a rise tells an operator. Later releases may add categories. */
  public enum Category {
    /** Work was done. */
    TRAFFIC,
    /** Something failed, was lost or had to be repeated. */
    ERROR,
    /** The fabric slowed a sender down. */
    CONGESTION,
    OTHER
  }

  static Builder builder(CounterGroup group, String name) {
    return new AutoBuilder_CounterInfo_Builder()
        .group(group)
        .name(name)
        .kind(Kind.COUNTER)
        .unit(Unit.UNKNOWN)
        .category(Category.OTHER)
        .ceiling(-1)
        .canWrap(false)
        .countsWholeLink(false);
  }

  Builder toBuilder() {
    return new AutoBuilder_CounterInfo_Builder(this);
  }

  boolean isSaturatedAt(long raw) {
    return raw == ceiling() && kind() == Kind.COUNTER && !canWrap();
  }

  /** Returns the folder and the name, such as {@code counters/symbol_error}. */
  @Override
  public String toString() {
    return group().folder() + "/" + name();
  }

  @AutoBuilder
  abstract static class Builder {
    abstract Builder group(CounterGroup group);

    abstract Builder name(String name);

    abstract Builder description(String description);

    abstract Builder kind(Kind kind);

    abstract Builder unit(Unit unit);

    abstract Builder category(Category category);

    abstract Builder symptom(@Nullable Symptom symptom);

    abstract Builder bits(int bits);

    abstract Builder canWrap(boolean canWrap);

    abstract Builder countsWholeLink(boolean wholeLink);

    abstract Builder ceiling(long ceiling);

    final Builder exactWidth(int bits) {
      return bits(bits).ceiling(-1L >>> (Long.SIZE - bits));
    }

    abstract CounterInfo build();
  }
}
