/** Not API: outside text, on its way in and on its way to a terminal. */
@NullMarked
package io.rdmamap.internal.text;

import org.jspecify.annotations.NullMarked;
