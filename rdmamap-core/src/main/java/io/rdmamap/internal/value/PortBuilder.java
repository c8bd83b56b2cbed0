package io.rdmamap.internal.value;

import com.google.auto.value.AutoBuilder;
import com.google.common.collect.ImmutableList;
import io.rdmamap.device.Bond;
import io.rdmamap.device.GidEntry;
import io.rdmamap.device.LinkLayer;
import io.rdmamap.device.LinkRate;
import io.rdmamap.device.PhysicalState;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaPort;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Builds an {@link RdmaPort}. A null argument means that the property is absent. */
@AutoBuilder(ofClass = RdmaPort.class)
public interface PortBuilder {
  /** Starts a port of which only the name is known. */
  static PortBuilder of(PortId id) {
    return new AutoBuilder_PortBuilder()
        .id(id)
        .role(PortRole.PHYSICAL)
        .state(PortState.UNKNOWN)
        .physicalState(PhysicalState.UNKNOWN)
        .linkLayer(LinkLayer.UNKNOWN)
        .gids(ImmutableList.of())
        .gidTableRead(false)
        .netdevs(ImmutableList.of());
  }

  static PortBuilder from(RdmaPort value) {
    return new AutoBuilder_PortBuilder(value);
  }

  PortBuilder id(PortId id);

  PortBuilder role(PortRole role);

  PortBuilder bond(@Nullable Bond bond);

  PortBuilder state(PortState state);

  PortBuilder physicalState(PhysicalState state);

  PortBuilder linkLayer(LinkLayer layer);

  PortBuilder rate(@Nullable LinkRate rate);

  PortBuilder derivedMtu(OptionalInt bytes);

  PortBuilder lid(OptionalInt lid);

  PortBuilder smLid(OptionalInt lid);

  PortBuilder lmc(OptionalInt lmc);

  PortBuilder capabilityMask(OptionalLong mask);

  PortBuilder gids(Iterable<GidEntry> gids);

  PortBuilder gidTableRead(boolean read);

  PortBuilder netdevs(Iterable<String> names);

  RdmaPort build();
}
