/** Not API: reading the physical layer from files and a source, and decoding module memory. */
@NullMarked
package io.rdmamap.internal.cable;

import org.jspecify.annotations.NullMarked;
