package io.rdmamap.fabric;

import io.rdmamap.device.Guid;
import io.rdmamap.device.PortId;

/**
 * A port that has an address: a connected port of an adapter, or port 0 of a switch.
 *
 * @param lid the port's first LID, which means something only in its own subnet
 * @param via the local port through which its subnet was asked. The ports of one subnet share it.
 */
public record FabricPort(int number, Guid portGuid, int lid, PortId via) {}
