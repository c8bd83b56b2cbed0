/** {@code endpoints} and {@code topology}. */
@NullMarked
package io.rdmamap.cli.internal.placement;

import org.jspecify.annotations.NullMarked;
