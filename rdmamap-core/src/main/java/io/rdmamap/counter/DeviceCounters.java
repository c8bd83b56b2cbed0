package io.rdmamap.counter;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The counters of one device and its ports. Equality ignores when they were read. */
public final class DeviceCounters {
  private final DeviceIdentity identity;
  private final CounterSet hwCounters;
  private final ImmutableList<PortCounters> ports;
  private final long nanos;
  private final @Nullable Object registration;

  private DeviceCounters(
      DeviceIdentity identity,
      CounterSet hwCounters,
      ImmutableList<PortCounters> ports,
      long nanos,
      @Nullable Object registration) {
    this.identity = requireNonNull(identity);
    this.hwCounters = requireNonNull(hwCounters);
    this.ports = ports;
    this.nanos = nanos;
    this.registration = registration;
  }

  /**
   * Returns a device's counters.
   *
   * @param nanos when they were read, on the host's ticker
   * @param registration a value that stays equal through a rename and differs after a replug, or
   *     null to tell devices apart by name and GUID
   */
  public static DeviceCounters of(
      DeviceIdentity identity,
      CounterSet hwCounters,
      List<PortCounters> ports,
      long nanos,
      @Nullable Object registration) {
    return new DeviceCounters(
        identity, hwCounters, ImmutableList.copyOf(ports), nanos, registration);
  }

  /** Returns the device's name at the time. */
  public String name() {
    return identity.name();
  }

  /** Returns which device this is. */
  public DeviceIdentity identity() {
    return identity;
  }

  /** Returns the {@code hw_counters} of the device as a whole, which only some drivers have. */
  public CounterSet hwCounters() {
    return hwCounters;
  }

  /** Returns the selected ports, by number. */
  public ImmutableList<PortCounters> ports() {
    return ports;
  }

  long nanos() {
    return nanos;
  }

  @Nullable Object registration() {
    return registration;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceCounters that
        && identity.equals(that.identity)
        && hwCounters.equals(that.hwCounters)
        && ports.equals(that.ports);
  }

  @Override
  public int hashCode() {
    return Objects.hash(identity, hwCounters, ports);
  }

  @Override
  public String toString() {
    return "DeviceCounters{" + identity + ", " + hwCounters + ", ports=" + ports + "}";
  }
}
