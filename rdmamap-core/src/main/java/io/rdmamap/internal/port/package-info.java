/** Cheap questions about many ports at once, for the other modules. */
@NullMarked
package io.rdmamap.internal.port;

import org.jspecify.annotations.NullMarked;
