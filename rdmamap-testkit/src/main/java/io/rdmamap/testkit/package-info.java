/** Simulated RDMA hosts for tests. Start at {@link io.rdmamap.testkit.FakeHost}. */
@NullMarked
package io.rdmamap.testkit;

import org.jspecify.annotations.NullMarked;
