/** Not API. The running kernel as a source: its sockets and its processes. */
@NullMarked
package io.rdmamap.netlink.internal.kernel;

import org.jspecify.annotations.NullMarked;
