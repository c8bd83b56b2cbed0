/** Hearing of a host's changes as they happen. Start at {@link io.rdmamap.watch.RdmaWatcher}. */
@NullMarked
package io.rdmamap.watch;

import org.jspecify.annotations.NullMarked;
