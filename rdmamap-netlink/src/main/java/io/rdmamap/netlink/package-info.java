/** Who listens, who is connected and who owns which queues. Start at {@link RdmaNetlink}. */
@NullMarked
package io.rdmamap.netlink;

import org.jspecify.annotations.NullMarked;
