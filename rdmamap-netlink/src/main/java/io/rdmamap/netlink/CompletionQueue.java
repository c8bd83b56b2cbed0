package io.rdmamap.netlink;

import com.google.auto.value.AutoValue;
import java.util.OptionalLong;

/** A completion queue. The kernel does not report how full it is. */
@AutoValue
public abstract class CompletionQueue {
  CompletionQueue() {}

  /** Returns a builder, for simulations. */
  public static Builder builder(String device, int depth) {
    return new AutoValue_CompletionQueue.Builder()
        .device(device)
        .depth(depth)
        .owner(Owner.unknown());
  }

  /** The name of the RDMA device. */
  public abstract String device();

  /** Netlink's number for it, unique on the device. Empty before Linux 5.1. */
  public abstract OptionalLong id();

  /** The entries that it holds, which a driver may have rounded up from those asked for. */
  public abstract int depth();

  /** The send and receive queues that complete in it. */
  public abstract OptionalLong users();

  /** Netlink's number for its verbs context. Empty for the kernel's own. */
  public abstract OptionalLong context();

  /** Who created it. */
  public abstract Owner owner();

  /** Returns a builder that starts from this value. */
  public abstract Builder toBuilder();

  /** Builds a {@link CompletionQueue}. Each method sets the property of its name. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder device(String device);

    public abstract Builder id(long id);

    public abstract Builder depth(int depth);

    public abstract Builder users(long users);

    public abstract Builder context(long context);

    public abstract Builder owner(Owner owner);

    public abstract CompletionQueue build();
  }
}
