/**
 * Following a host as it changes: {@link io.rdmamap.watch.HealthMonitor} for its verdict, and
 * {@link io.rdmamap.watch.RdmaWatcher} for each change of its devices.
 */
@NullMarked
package io.rdmamap.watch;

import org.jspecify.annotations.NullMarked;
