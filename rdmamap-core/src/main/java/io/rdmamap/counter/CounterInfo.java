package io.rdmamap.counter;

import com.google.auto.value.AutoValue;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What a counter means. {@link CounterCatalog} makes these. */
@AutoValue
public abstract class CounterInfo {
  CounterInfo() {}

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
    return new AutoValue_CounterInfo.Builder()
        .group(group)
        .name(name)
        .kind(Kind.COUNTER)
        .unit(Unit.UNKNOWN)
        .category(Category.OTHER)
        .ceiling(-1)
        .canWrap(false)
        .countsWholeLink(false);
  }

  /** The folder that the counter is in. */
  public abstract CounterGroup group();

  /** The file's name. */
  public abstract String name();

  /** One sentence on what is counted. Empty for a name that the catalogue does not know. */
  public abstract Optional<String> description();

  /** How the value behaves over time. */
  public abstract Kind kind();

  /** The unit of the raw value. */
  public abstract Unit unit();

  /** What a rise tells an operator. */
  public abstract Category category();

  /** What is wrong when it rises, if anything. Health rules watch this, not the name. */
  public abstract Optional<Symptom> symptom();

  /** The width in the hardware, in bits, where it is known. */
  public abstract OptionalInt bits();

  /** Whether the counter is known to start again from 0 when it is full, instead of stopping. */
  public abstract boolean canWrap();

  /** Whether it counts the physical link, so that a PF and its VFs all show the same events. */
  public abstract boolean countsWholeLink();

  /** The value, unsigned, at which the counter is full. Set even where the width is in doubt. */
  abstract long ceiling();

  abstract Builder toBuilder();

  final boolean isSaturatedAt(long raw) {
    return raw == ceiling() && kind() == Kind.COUNTER && !canWrap();
  }

  /** Returns the folder and the name, such as {@code counters/symbol_error}. */
  @Override
  public final String toString() {
    return group().folder() + "/" + name();
  }

  @AutoValue.Builder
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
