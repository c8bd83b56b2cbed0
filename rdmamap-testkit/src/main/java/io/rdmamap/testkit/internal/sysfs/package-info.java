/** The files that each driver has, and how the kernel spells and keeps them. */
@NullMarked
package io.rdmamap.testkit.internal.sysfs;

import org.jspecify.annotations.NullMarked;
