/** Not API. The wire format of dcbnl, the part of routing netlink for data centre bridging. */
@NullMarked
package io.rdmamap.netlink.internal.dcb;

import org.jspecify.annotations.NullMarked;
