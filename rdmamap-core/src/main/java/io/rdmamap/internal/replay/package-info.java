/** Not API: a capture's files, as a read-only file system in memory. */
@NullMarked
package io.rdmamap.internal.replay;

import org.jspecify.annotations.NullMarked;
