/**
 * The entry points: {@link io.rdmamap.RdmaDevices} for this machine, and {@link
 * io.rdmamap.RdmaHost} for any root.
 */
@NullMarked
package io.rdmamap;

import org.jspecify.annotations.NullMarked;
