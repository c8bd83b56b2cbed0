/** Not API: turns the bytes that users bring into text. */
@NullMarked
package io.rdmamap.internal.text;

import org.jspecify.annotations.NullMarked;
