/** {@code list}. */
@NullMarked
package io.rdmamap.cli.internal.inventory;

import org.jspecify.annotations.NullMarked;
