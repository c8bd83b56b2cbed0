/** Simulated connections, queues and container counters. It needs {@code rdmamap-netlink}. */
@NullMarked
package io.rdmamap.testkit.netlink;

import org.jspecify.annotations.NullMarked;
