package io.rdmamap.health;

import com.google.auto.value.AutoValue;
import io.rdmamap.device.PortId;
import java.util.Optional;
import java.util.OptionalInt;

/** One thing that a rule saw, or could not see. The wording of its texts may change. */
@AutoValue
public abstract class Finding {
  Finding() {}

  /** Starts a finding about the host as a whole. */
  public static Builder builder(String rule, Severity severity, String message) {
    return new AutoValue_Finding.Builder().rule(rule).severity(severity).message(message);
  }

  /** Returns the finding of a rule that lacks its inputs; the reason names them. */
  public static Finding skipped(String rule, String reason) {
    return builder(rule, Severity.SKIPPED, reason).build();
  }

  /** The name of the rule, such as {@code link-flap}. It is stable. */
  public abstract String rule();

  /** What this means for the verdict. */
  public abstract Severity severity();

  /** The device; empty if this is about the host as a whole. */
  public abstract Optional<String> device();

  /** The port's number; empty if this is about a whole device or the host. */
  public abstract OptionalInt port();

  /** What was seen, in words that do not repeat the port's name. */
  public abstract String message();

  /** What was measured, with its unit, such as {@code 200 Gb/s} or {@code DOWN}. */
  public abstract Optional<String> value();

  /** What the value was held against, with its unit. */
  public abstract Optional<String> limit();

  /** What to check next. */
  public abstract Optional<String> advice();

  /** Returns the port, if this is about one. */
  public final Optional<PortId> portId() {
    return device().filter(name -> port().isPresent()).map(d -> new PortId(d, port().getAsInt()));
  }

  abstract Builder toBuilder();

  @Override
  public final String toString() {
    String place = portId().map(PortId::toString).or(this::device).map(p -> " " + p).orElse("");
    return severity() + " " + rule() + place + ": " + message();
  }

  /** Builds a {@link Finding}. Not thread-safe. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder rule(String rule);

    abstract Builder severity(Severity severity);

    abstract Builder message(String message);

    abstract Builder port(int number);

    /** Makes the finding about one port. */
    public final Builder portId(PortId port) {
      return device(port.device()).port(port.number());
    }

    /** Makes the finding about a device. */
    public abstract Builder device(String device);

    abstract Builder device(Optional<String> device);

    /** Sets the value, and the limit that it was held against. */
    final Builder measured(Object value, Object limit) {
      return value(value.toString()).limit(limit.toString());
    }

    public abstract Builder value(String value);

    public abstract Builder limit(String limit);

    public abstract Builder advice(String advice);

    public abstract Finding build();
  }
}
