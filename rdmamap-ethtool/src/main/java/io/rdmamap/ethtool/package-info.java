/**
 * Which Ethernet priority carries the traffic, and which is being paused. Start at {@link
 * io.rdmamap.ethtool.LaneReader}, or at {@link io.rdmamap.ethtool.Lanes#of} for saved text.
 */
@NullMarked
package io.rdmamap.ethtool;

import org.jspecify.annotations.NullMarked;
