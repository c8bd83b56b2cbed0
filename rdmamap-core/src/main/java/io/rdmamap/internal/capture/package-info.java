/** The capture file: what goes into it, how it is masked, and its text. */
@NullMarked
package io.rdmamap.internal.capture;

import org.jspecify.annotations.NullMarked;
