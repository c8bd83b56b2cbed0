/** The only code that touches a host's files. It never writes, and never leaves the root. */
@NullMarked
package io.rdmamap.internal.fs;

import org.jspecify.annotations.NullMarked;
