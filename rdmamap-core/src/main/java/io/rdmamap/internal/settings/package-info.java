/** Not API: reads settings from sysfs and procfs. */
@NullMarked
package io.rdmamap.internal.settings;

import org.jspecify.annotations.NullMarked;
