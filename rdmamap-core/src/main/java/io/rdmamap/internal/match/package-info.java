/** Not API: finds the things of one moment among those of an earlier one. */
@NullMarked
package io.rdmamap.internal.match;

import org.jspecify.annotations.NullMarked;
