/**
 * Reads and judges quality of service on Ethernet; start at {@link
 * io.rdmamap.netlink.qos.QosReader}.
 */
@NullMarked
package io.rdmamap.netlink.qos;

import org.jspecify.annotations.NullMarked;
