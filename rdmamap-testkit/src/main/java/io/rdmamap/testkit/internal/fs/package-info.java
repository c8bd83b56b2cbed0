/** A jimfs tree, and the thin file system over it that makes it behave as sysfs does. */
@NullMarked
package io.rdmamap.testkit.internal.fs;

import org.jspecify.annotations.NullMarked;
