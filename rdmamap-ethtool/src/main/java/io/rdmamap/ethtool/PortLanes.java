package io.rdmamap.ethtool;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import io.rdmamap.device.PortId;
import java.util.Optional;

/**
 * The lanes beneath one RDMA port. They count all the traffic of the physical netdevs, so ports
 * that share a netdev show the same lanes.
 *
 * @param netdevs the physical Ethernet netdevs beneath the port's VLANs and bonds, readable or not
 * @param lanes the lanes of each of those that could be read
 * @param whyNoLanes present when none of its netdevs gave a lane: the cause, in words for a user
 */
public record PortLanes(
    PortId portId,
    ImmutableList<String> netdevs,
    ImmutableSortedMap<String, Lanes> lanes,
    Optional<String> whyNoLanes) {}
