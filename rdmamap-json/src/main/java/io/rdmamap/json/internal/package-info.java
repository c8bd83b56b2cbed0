/**
 * Not API. Each subject has one class with its writer and its reader side by side, so a new
 * property is a line in each. The command builds its own documents from the same parts.
 */
@NullMarked
package io.rdmamap.json.internal;

import org.jspecify.annotations.NullMarked;
