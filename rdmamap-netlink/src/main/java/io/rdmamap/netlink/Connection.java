package io.rdmamap.netlink;

import com.google.auto.value.AutoValue;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * An rdma_cm ID: a listener, or one end of a connection. Programs that connect their queue pairs
 * without rdma_cm, as NCCL and most MPIs do, have none; see {@link QueuePair}.
 */
@AutoValue
public abstract class Connection {
  Connection() {}

  /** Returns a builder, for simulations. */
  public static Builder builder(String device, ConnectionState state) {
    return new AutoValue_Connection.Builder()
        .device(device)
        .state(state)
        .portSpace(PortSpace.TCP)
        .owner(Owner.unknown());
  }

  /** The name of the RDMA device. */
  public abstract String device();

  /** The device's port. Empty for a wildcard listener. */
  public abstract OptionalInt port();

  /** The interface that has the source address, such as a VLAN, or else the port's own. */
  public abstract Optional<String> netdev();

  /** Netlink's number for it, unique on the device. Empty before Linux 5.1. */
  public abstract OptionalLong id();

  /** Its state. */
  public abstract ConnectionState state();

  /** The space of its port numbers. */
  public abstract PortSpace portSpace();

  /** The local address, on the accepting side too. */
  public abstract Optional<CmAddress> source();

  /** The peer's address. A listener has none, or the wildcard with port 0. */
  public abstract Optional<CmAddress> destination();

  /** The number of its queue pair, once it has one. */
  public abstract OptionalInt qpNumber();

  /** The type of that queue pair. */
  public abstract Optional<QpType> qpType();

  /** Who created it. */
  public abstract Owner owner();

  /**
   * Whether this is one device's copy of a listener that is bound to no device, as one on a
   * wildcard or loopback address is. {@link MergedConnection} puts the copies together.
   */
  public final boolean isWildcardListener() {
    return port().isEmpty() && state().equals(ConnectionState.LISTEN);
  }

  /** Returns a builder that starts from this value. */
  public abstract Builder toBuilder();

  /** Builds a {@link Connection}. Each method sets the property of its name. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder device(String device);

    public abstract Builder port(int port);

    public abstract Builder netdev(String netdev);

    public abstract Builder id(long id);

    public abstract Builder state(ConnectionState state);

    public abstract Builder portSpace(PortSpace portSpace);

    public abstract Builder source(CmAddress source);

    public abstract Builder destination(CmAddress destination);

    public abstract Builder qpNumber(int qpNumber);

    public abstract Builder qpType(QpType qpType);

    public abstract Builder owner(Owner owner);

    public abstract Connection build();
  }
}
