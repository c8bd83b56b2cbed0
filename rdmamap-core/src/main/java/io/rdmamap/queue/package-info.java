/**
 * Completion queue overruns: {@link io.rdmamap.queue.CqLedger} prevents them, and {@link
 * io.rdmamap.queue.KernelLog} finds those that have happened, and adapter faults.
 */
@NullMarked
package io.rdmamap.queue;

import org.jspecify.annotations.NullMarked;
