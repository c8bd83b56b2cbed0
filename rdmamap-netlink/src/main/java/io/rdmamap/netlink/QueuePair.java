package io.rdmamap.netlink;

import com.google.auto.value.AutoValue;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** A queue pair. The kernel does not report the depth or the fill of its queues. */
@AutoValue
public abstract class QueuePair {
  QueuePair() {}

  /** Returns a builder, for simulations. */
  public static Builder builder(String device, int number, QpType type, QpState state) {
    return new AutoValue_QueuePair.Builder()
        .device(device)
        .number(number)
        .type(type)
        .state(state)
        .owner(Owner.unknown());
  }

  /** The name of the RDMA device. */
  public abstract String device();

  /** The device's port. Empty until the queue pair has been given one. */
  public abstract OptionalInt port();

  /** Its number on the wire. Each port has its own 0 and 1. */
  public abstract int number();

  /** Its transport. */
  public abstract QpType type();

  /** Its state. */
  public abstract QpState state();

  /** The peer's queue pair number, for RC and UC. */
  public abstract OptionalInt remoteNumber();

  /** The send queue's packet sequence number. */
  public abstract OptionalLong sendPsn();

  /** The receive queue's packet sequence number, for RC and UC. */
  public abstract OptionalLong receivePsn();

  /** Netlink's number for its protection domain. Empty for the kernel's own. */
  public abstract OptionalLong protectionDomain();

  /** Who created it. */
  public abstract Owner owner();

  /** Whether the state is {@code ERR} or {@code SQE}. An orderly disconnect also ends in ERR. */
  public final boolean isInError() {
    return state().equals(QpState.ERR) || state().equals(QpState.SQE);
  }

  /** Returns a builder that starts from this value. */
  public abstract Builder toBuilder();

  /** Builds a {@link QueuePair}. Each method sets the property of its name. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder device(String device);

    public abstract Builder port(int port);

    public abstract Builder number(int number);

    public abstract Builder type(QpType type);

    public abstract Builder state(QpState state);

    public abstract Builder remoteNumber(int remoteNumber);

    public abstract Builder sendPsn(long sendPsn);

    public abstract Builder receivePsn(long receivePsn);

    public abstract Builder protectionDomain(long protectionDomain);

    public abstract Builder owner(Owner owner);

    public abstract QueuePair build();
  }
}
