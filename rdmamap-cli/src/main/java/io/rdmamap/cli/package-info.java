/** The {@code rdmamap} command. It only formats: whatever it knows, the libraries know too. */
@NullMarked
package io.rdmamap.cli;

import org.jspecify.annotations.NullMarked;
