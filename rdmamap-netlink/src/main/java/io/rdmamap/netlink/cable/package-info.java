/** Reads and judges the physical layer, through ethtool's and devlink's netlink families. */
@NullMarked
package io.rdmamap.netlink.cable;

import org.jspecify.annotations.NullMarked;
