/** Comparing hosts. */
@NullMarked
package io.rdmamap.cli.internal.fleet;

import org.jspecify.annotations.NullMarked;
