/** The commands that ask the InfiniBand fabric. */
@NullMarked
package io.rdmamap.cli.internal.fabric;

import org.jspecify.annotations.NullMarked;
