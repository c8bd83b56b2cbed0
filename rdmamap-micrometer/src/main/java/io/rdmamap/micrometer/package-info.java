/**
 * Micrometer meters for a host's RDMA ports. Start at {@link io.rdmamap.micrometer.RdmaMetrics}.
 */
@NullMarked
package io.rdmamap.micrometer;

import org.jspecify.annotations.NullMarked;
