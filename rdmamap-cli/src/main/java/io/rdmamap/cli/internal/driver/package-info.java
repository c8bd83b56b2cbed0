/** {@code rdmamap kubernetes-driver}. */
@NullMarked
package io.rdmamap.cli.internal.driver;

import org.jspecify.annotations.NullMarked;
