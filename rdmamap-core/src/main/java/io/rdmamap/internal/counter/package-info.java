/** The readers that turn sysfs into the values of {@code io.rdmamap.counter}. */
@NullMarked
package io.rdmamap.internal.counter;

import org.jspecify.annotations.NullMarked;
