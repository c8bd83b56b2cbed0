/** Not API: runs reads on an executor, and stops waiting for those that hang. */
@NullMarked
package io.rdmamap.internal.deadline;

import org.jspecify.annotations.NullMarked;
