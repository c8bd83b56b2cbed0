/** A file system that is not on a disk: a capture's replay, or the testkit's simulated host. */
@NullMarked
package io.rdmamap.internal.memory;

import org.jspecify.annotations.NullMarked;
