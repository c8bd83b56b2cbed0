/** Lines, tables and JSON, safe for a terminal. */
@NullMarked
package io.rdmamap.cli.internal.output;

import org.jspecify.annotations.NullMarked;
