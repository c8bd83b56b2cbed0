/** Which node is not like the others: host profiles, and their comparison. */
@NullMarked
package io.rdmamap.fleet;

import org.jspecify.annotations.NullMarked;
