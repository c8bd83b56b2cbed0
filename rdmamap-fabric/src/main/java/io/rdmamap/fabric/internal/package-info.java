/** Not API: management datagrams (MADs), and the loop that exchanges them. */
@NullMarked
package io.rdmamap.fabric.internal;

import org.jspecify.annotations.NullMarked;
