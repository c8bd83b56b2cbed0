/** What the health rules share that knows nothing of rules. */
@NullMarked
package io.rdmamap.internal.health;

import org.jspecify.annotations.NullMarked;
