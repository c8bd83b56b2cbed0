/** What the kernel announces of devices, links and addresses. Not API. */
@NullMarked
package io.rdmamap.netlink.internal.push;

import org.jspecify.annotations.NullMarked;
