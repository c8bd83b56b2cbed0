/** Not API: system calls, through the JDK's foreign functions or JNA. */
@NullMarked
package io.rdmamap.internal.linux;

import org.jspecify.annotations.NullMarked;
