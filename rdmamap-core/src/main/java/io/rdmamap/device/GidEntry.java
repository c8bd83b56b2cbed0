package io.rdmamap.device;

import com.google.auto.value.AutoValue;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A slot of a port's GID table that is in use. */
@AutoValue
public abstract class GidEntry {
  GidEntry() {}

  /** Starts an entry of unknown type, with no netdev. */
  public static Builder builder(int index, Gid gid) {
    return new AutoValue_GidEntry.Builder().index(index).gid(gid).type(GidType.UNKNOWN);
  }

  /** The slot's number, which verbs take as the GID index. Tables have holes. */
  public abstract int index();

  /** The GID in the slot. */
  public abstract Gid gid();

  /** The protocol that this entry selects. */
  public abstract GidType type();

  /** The netdev that the entry belongs to. It may be in another network namespace. */
  public abstract Optional<String> netdev();

  /** Returns the IP address that a RoCE GID stands for. Other GIDs hold none. */
  public final Optional<InetAddress> ipAddress() {
    boolean roce = type().equals(GidType.ROCE_V1) || type().equals(GidType.ROCE_V2);
    if (!roce && !(gid().isIpv4Mapped() && !type().isKnown())) {
      return Optional.empty();
    }
    try {
      return Optional.of(InetAddress.getByAddress(gid().toByteArray()));
    } catch (UnknownHostException e) {
      throw new AssertionError("sixteen bytes are always an address", e);
    }
  }

  /** Builds a {@link GidEntry}. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder index(int index);

    abstract Builder gid(Gid gid);

    public abstract Builder type(GidType type);

    public abstract Builder netdev(@Nullable String netdev);

    public abstract GidEntry build();
  }
}
