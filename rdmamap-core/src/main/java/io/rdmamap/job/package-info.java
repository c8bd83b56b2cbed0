/**
 * What a job gets of a host. {@link io.rdmamap.job.Share} works that out for GPUs that another
 * scheduler chose, and {@link io.rdmamap.job.Allocator} chooses them and keeps count.
 */
@NullMarked
package io.rdmamap.job;

import org.jspecify.annotations.NullMarked;
