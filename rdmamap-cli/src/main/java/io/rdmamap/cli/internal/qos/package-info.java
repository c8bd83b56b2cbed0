/** Not API: {@code rdmamap qos}. */
@NullMarked
package io.rdmamap.cli.internal.qos;

import org.jspecify.annotations.NullMarked;
