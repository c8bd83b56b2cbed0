package io.rdmamap.health;

import com.google.common.collect.ImmutableSet;
import io.rdmamap.device.DeviceFilter;
import io.rdmamap.device.PortId;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** What a policy's owner says the host should look like. */
record Expectations(
    DeviceFilter scope,
    ImmutableSet<PortId> ports,
    OptionalInt activePorts,
    OptionalLong bitsPerSecond) {}
