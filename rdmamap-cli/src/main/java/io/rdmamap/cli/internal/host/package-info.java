/** The host that a command looks at: live, copied, captured or simulated. */
@NullMarked
package io.rdmamap.cli.internal.host;

import org.jspecify.annotations.NullMarked;
