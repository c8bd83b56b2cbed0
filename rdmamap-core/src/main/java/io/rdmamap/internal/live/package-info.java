/** Not API: whether what a root shows is what this process's kernel would answer for. */
@NullMarked
package io.rdmamap.internal.live;

import org.jspecify.annotations.NullMarked;
