/** {@code capture}. */
@NullMarked
package io.rdmamap.cli.internal.capture;

import org.jspecify.annotations.NullMarked;
