/** Nodes, links and counters anywhere on an InfiniBand fabric. Start at {@link Fabric}. */
@NullMarked
package io.rdmamap.fabric;

import org.jspecify.annotations.NullMarked;
