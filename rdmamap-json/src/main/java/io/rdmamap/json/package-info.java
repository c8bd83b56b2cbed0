/** Values as JSON, and back: see {@link io.rdmamap.json.RdmaJson}. */
@NullMarked
package io.rdmamap.json;

import org.jspecify.annotations.NullMarked;
