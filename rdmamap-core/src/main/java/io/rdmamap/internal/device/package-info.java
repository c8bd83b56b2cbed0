/** The readers that turn sysfs into the values of {@code io.rdmamap.device}. */
@NullMarked
package io.rdmamap.internal.device;

import org.jspecify.annotations.NullMarked;
