/** What the readers tell the model of the rails. */
@NullMarked
package io.rdmamap.internal.rails;

import org.jspecify.annotations.NullMarked;
