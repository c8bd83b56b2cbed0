/**
 * Decisions about where RDMA work should run: which GID, which port for a GPU, which device nodes
 * for a container, and how NCCL and UCX spell the result. Nothing here reads sysfs, and every class
 * is immutable and safe to share between threads.
 */
@NullMarked
package io.rdmamap.placement;

import org.jspecify.annotations.NullMarked;
