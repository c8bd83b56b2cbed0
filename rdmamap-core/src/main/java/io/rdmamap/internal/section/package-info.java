/** Lets a module provide its section of a capture as a service. */
@NullMarked
package io.rdmamap.internal.section;

import org.jspecify.annotations.NullMarked;
