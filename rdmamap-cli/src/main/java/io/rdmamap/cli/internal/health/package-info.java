/** {@code doctor}. */
@NullMarked
package io.rdmamap.cli.internal.health;

import org.jspecify.annotations.NullMarked;
