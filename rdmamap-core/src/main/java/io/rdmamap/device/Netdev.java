package io.rdmamap.device;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A network interface, as the root's sysfs shows it. */
@AutoValue
public abstract class Netdev {
  Netdev() {}

  /** Starts an interface of which only the name is known. */
  public static Builder builder(String name) {
    return new AutoValue_Netdev.Builder().name(name).lowers(ImmutableList.of());
  }

  /** The name, such as {@code eth0}. */
  public abstract String name();

  /** The interface index. */
  public abstract OptionalInt index();

  /** The link-layer address in lower case with colons: 6 bytes on Ethernet, 20 on IPoIB. */
  public abstract Optional<String> hardwareAddress();

  /** The driver of the hardware behind it, such as {@code mlx5_core}. Virtual ones have none. */
  public abstract Optional<String> driver();

  /** The interfaces directly beneath it: a VLAN's or an IPoIB child's parent, a bond's members. */
  public abstract ImmutableList<String> lowers();

  /** Builds a {@link Netdev}. A null argument means that the property is absent. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder name(String name);

    public abstract Builder index(OptionalInt index);

    public abstract Builder hardwareAddress(@Nullable String address);

    public abstract Builder driver(@Nullable String driver);

    public abstract Builder lowers(Iterable<String> names);

    public abstract Netdev build();
  }
}
