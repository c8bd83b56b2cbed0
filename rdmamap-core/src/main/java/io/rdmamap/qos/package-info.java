/**
 * Quality of service on Ethernet: which priority RoCE takes, and whether that is lossless. The
 * netlink module reads these values.
 */
@NullMarked
package io.rdmamap.qos;

import org.jspecify.annotations.NullMarked;
