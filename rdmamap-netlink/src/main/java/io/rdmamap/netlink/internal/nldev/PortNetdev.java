package io.rdmamap.netlink.internal.nldev;

import io.rdmamap.device.PortId;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A port and the interface that it is attached to. The kernel names none for IPoIB, or when the
 * interface is in another network namespace than the reader.
 */
public record PortNetdev(PortId portId, Optional<String> netdev, OptionalInt netdevIndex) {}
