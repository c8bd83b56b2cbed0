/**
 * Not API. What every netlink protocol shares: requests, the framing of replies, and attributes.
 */
@NullMarked
package io.rdmamap.netlink.internal.message;

import org.jspecify.annotations.NullMarked;
