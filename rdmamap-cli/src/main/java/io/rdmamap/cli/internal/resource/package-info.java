/** {@code connections} and {@code queues}. */
@NullMarked
package io.rdmamap.cli.internal.resource;

import org.jspecify.annotations.NullMarked;
