/** {@code metrics}. */
@NullMarked
package io.rdmamap.cli.internal.metrics;

import org.jspecify.annotations.NullMarked;
