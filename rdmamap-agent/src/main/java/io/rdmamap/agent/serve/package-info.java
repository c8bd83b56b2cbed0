/** The HTTP server behind {@code rdmamap serve}. It is not API. */
@NullMarked
package io.rdmamap.agent.serve;

import org.jspecify.annotations.NullMarked;
