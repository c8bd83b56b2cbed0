/**
 * What a host has: devices, ports, GIDs, netdevs, character devices and PCI identity.
 *
 * <p>Every value here is immutable and safe to share between threads. A property that the host does
 * not have, or that could not be read, is an empty {@code Optional}, or the {@code UNKNOWN}
 * constant of an open name such as {@link io.rdmamap.device.PortState}. {@link
 * io.rdmamap.device.Inventory#problems()} tells the two cases apart.
 */
@NullMarked
package io.rdmamap.device;

import org.jspecify.annotations.NullMarked;
