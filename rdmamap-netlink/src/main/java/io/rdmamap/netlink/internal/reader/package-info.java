/** Not API. Joins the kernel's answers to what a host's root shows. */
@NullMarked
package io.rdmamap.netlink.internal.reader;

import org.jspecify.annotations.NullMarked;
