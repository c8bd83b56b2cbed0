/** How the sampler asks the fabric module for a local port's counters. */
@NullMarked
package io.rdmamap.internal.direct;

import org.jspecify.annotations.NullMarked;
