/**
 * The {@code rdmamap} command. It only formats: whatever it knows, the libraries know too. Only
 * {@link io.rdmamap.cli.Main} is API; {@code internal} has a package for each subject.
 */
@NullMarked
package io.rdmamap.cli;

import org.jspecify.annotations.NullMarked;
