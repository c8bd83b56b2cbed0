/** Not API: the lines of a capture's netlink section. */
@NullMarked
package io.rdmamap.netlink.internal.capture;

import org.jspecify.annotations.NullMarked;
