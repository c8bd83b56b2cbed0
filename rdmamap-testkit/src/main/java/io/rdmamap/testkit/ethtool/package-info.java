/** Priority lanes for a simulated host. It needs {@code rdmamap-ethtool}. */
@NullMarked
package io.rdmamap.testkit.ethtool;

import org.jspecify.annotations.NullMarked;
