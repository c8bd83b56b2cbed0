/** How the optional modules join a simulated host. */
@NullMarked
package io.rdmamap.testkit.internal;

import org.jspecify.annotations.NullMarked;
