/** {@code lanes}. */
@NullMarked
package io.rdmamap.cli.internal.lane;

import org.jspecify.annotations.NullMarked;
