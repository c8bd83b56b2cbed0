/** The command that shows settings. */
@NullMarked
package io.rdmamap.cli.internal.settings;

import org.jspecify.annotations.NullMarked;
