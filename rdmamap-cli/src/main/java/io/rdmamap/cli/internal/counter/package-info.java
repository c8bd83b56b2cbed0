/** {@code counters} and {@code watch}. */
@NullMarked
package io.rdmamap.cli.internal.counter;

import org.jspecify.annotations.NullMarked;
