/** A simulated InfiniBand fabric. It needs {@code rdmamap-fabric}. */
@NullMarked
package io.rdmamap.testkit.fabric;

import org.jspecify.annotations.NullMarked;
