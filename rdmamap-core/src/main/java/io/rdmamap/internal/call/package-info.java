/** Not API: marks the calls that may block in a driver, so that a deadline can go round them. */
@NullMarked
package io.rdmamap.internal.call;

import org.jspecify.annotations.NullMarked;
