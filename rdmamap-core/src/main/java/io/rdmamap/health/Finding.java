package io.rdmamap.health;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.auto.value.AutoBuilder;
import io.rdmamap.device.PortId;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One thing that a rule saw, or could not see. The wording of its texts may change.
 *
 * @param rule the name of the rule, such as {@code link-flap}. It is stable.
 * @param severity what this means for the verdict
 * @param device the device; empty if this is about the host as a whole
 * @param port the port's number; empty if this is about a whole device or the host
 * @param message what was seen, in words that do not repeat the port's name
 * @param value what was measured, with its unit, such as {@code 200 Gb/s} or {@code DOWN}
 * @param limit what the value was held against, with its unit
 * @param advice what to check next
 */
public record Finding(
    String rule,
    Severity severity,
    Optional<String> device,
    OptionalInt port,
    String message,
    Optional<String> value,
    Optional<String> limit,
    Optional<String> advice) {

  /** Refuses a port of no device. */
  public Finding {
    checkArgument(
        port.isEmpty() || (device.isPresent() && port.getAsInt() >= 0),
        "a port needs a device, and a number that is not negative");
  }

  /** Starts a finding about the host as a whole. */
  public static Builder builder(String rule, Severity severity, String message) {
    return new AutoBuilder_Finding_Builder().rule(rule).severity(severity).message(message);
  }

  /** Returns the finding of a rule that lacks its inputs; the reason names them. */
  public static Finding skipped(String rule, String reason) {
    return builder(rule, Severity.SKIPPED, reason).build();
  }

  /** Returns the port, if this is about one. */
  public Optional<PortId> portId() {
    return device().filter(name -> port().isPresent()).map(d -> new PortId(d, port().getAsInt()));
  }

  Builder toBuilder() {
    return new AutoBuilder_Finding_Builder(this);
  }

  @Override
  public String toString() {
    String place = portId().map(PortId::toString).or(this::device).map(p -> " " + p).orElse("");
    return severity() + " " + rule() + place + ": " + message();
  }

  /** Builds a {@link Finding}. Not thread-safe. */
  @AutoBuilder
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
