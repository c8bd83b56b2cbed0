/** Not API: tells which adapters are of one set, for placement and health alike. */
@NullMarked
package io.rdmamap.internal.board;

import org.jspecify.annotations.NullMarked;
