/** The command that prints changes as they happen. */
@NullMarked
package io.rdmamap.cli.internal.event;

import org.jspecify.annotations.NullMarked;
