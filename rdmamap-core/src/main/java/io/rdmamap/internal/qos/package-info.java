/** Not API: reads the files of quality of service, and carries the rest in captures. */
@NullMarked
package io.rdmamap.internal.qos;

import org.jspecify.annotations.NullMarked;
