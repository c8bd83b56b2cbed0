/** What Kubernetes needs to know of a node's RDMA devices. Start at {@link KubernetesNode}. */
@NullMarked
package io.rdmamap.kubernetes;

import org.jspecify.annotations.NullMarked;
