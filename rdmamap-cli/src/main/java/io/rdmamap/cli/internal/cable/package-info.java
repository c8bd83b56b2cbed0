/** Not API: {@code rdmamap cables}. */
@NullMarked
package io.rdmamap.cli.internal.cable;

import org.jspecify.annotations.NullMarked;
