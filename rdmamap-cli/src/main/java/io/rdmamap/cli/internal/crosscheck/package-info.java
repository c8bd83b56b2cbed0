/** The command that checks our answers against those of the standard RDMA tools. */
@NullMarked
package io.rdmamap.cli.internal.crosscheck;

import org.jspecify.annotations.NullMarked;
