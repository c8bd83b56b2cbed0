/** Not API: where a netdev's raw statistics come from. */
@NullMarked
package io.rdmamap.ethtool.internal.source;

import org.jspecify.annotations.NullMarked;
