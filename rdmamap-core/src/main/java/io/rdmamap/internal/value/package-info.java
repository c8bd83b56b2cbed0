/** Builders of the values with many components, for the modules that read them. */
@NullMarked
package io.rdmamap.internal.value;

import org.jspecify.annotations.NullMarked;
