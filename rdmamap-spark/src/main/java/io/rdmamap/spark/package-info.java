/**
 * RDMA in Spark: {@link RdmaDiscovery} makes ports a resource, {@link RdmaTask} tells a task about
 * its own, {@link RdmaPlugin} feeds Spark's metrics, and {@link RdmaCluster} answers on the driver.
 */
@NullMarked
package io.rdmamap.spark;

import org.jspecify.annotations.NullMarked;
