/** Not API: how names and numbers are spelled and ordered. */
@NullMarked
package io.rdmamap.internal.name;

import org.jspecify.annotations.NullMarked;
