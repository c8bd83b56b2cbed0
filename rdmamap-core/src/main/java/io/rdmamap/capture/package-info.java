/**
 * Saving a host as one text file, to replay in a test. Start at {@link io.rdmamap.capture.Capture}.
 */
@NullMarked
package io.rdmamap.capture;

import org.jspecify.annotations.NullMarked;
