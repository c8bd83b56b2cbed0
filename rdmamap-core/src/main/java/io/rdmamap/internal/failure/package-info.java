/** Not API: the one wording of a failed read or write, for all modules. */
@NullMarked
package io.rdmamap.internal.failure;

import org.jspecify.annotations.NullMarked;
