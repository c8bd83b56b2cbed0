/** A simulated host's clock, and what runs by it. */
@NullMarked
package io.rdmamap.testkit.internal.time;

import org.jspecify.annotations.NullMarked;
