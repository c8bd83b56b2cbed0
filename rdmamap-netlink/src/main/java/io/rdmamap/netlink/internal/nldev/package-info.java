/** Not API. The wire format of RDMA netlink, which the kernel calls nldev. */
@NullMarked
package io.rdmamap.netlink.internal.nldev;

import org.jspecify.annotations.NullMarked;
